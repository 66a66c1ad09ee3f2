"""A gold as the files of a published dataset."""

import json
from itertools import combinations
from pathlib import Path

from django.template.loader import render_to_string

from annotation.formats.errors import InputError
from annotation.formats.tables import write_table
from annotation.formats.tree import write_folder
from annotation.formats.word_tables import SCORES_FILE, write_word_scores
from annotation.formats.wug_writer import write_wug
from annotation.measures.estimate import Estimate
from annotation.measures.gold import GoldSummary
from annotation.studies.golds import gold_dataset
from annotation.studies.models import Gold

MANIFEST = "gold.json"
# More annotators than this would make tens of thousands of columns.
MOST_FOR_PAIRWISE_COLUMNS = 50


def gold_files(gold: Gold) -> dict[str, str]:
    """Each file's path and text."""
    summary, study = gold.summary, gold.study
    if summary.word_scores:
        files = {SCORES_FILE: write_word_scores(summary.word_scores)}
    else:
        files = write_wug(gold_dataset(gold))
        files["stats/stats_agreement.csv"] = _agreement_table(summary)
        files["stats/opt/stats_groupings.csv"] = _groupings_table(summary)
    names = {code: study.grouping_names.get(code, code) for code in summary.groupings}
    context = {"gold": gold, "study": study, "summary": summary, "groupings": names}
    files["README.md"] = render_to_string("studies/export_readme.md", context)
    manifest = {"study": study.name, "version": gold.version, "hash": gold.hash, "rules": gold.stored_rules}
    files[MANIFEST] = json.dumps(manifest | {"files": list(files)}, indent=2, ensure_ascii=False) + "\n"
    return files


def check_export_folder(folder: Path, study_name: str) -> list[Path]:
    """Only an earlier export of the same study is ever overwritten. Returns its files."""
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return []
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["study"] == study_name:
            listed = set(manifest["files"])
            return [path for path in folder.rglob("*") if path.relative_to(folder).as_posix() in listed]
    except (OSError, ValueError, KeyError, TypeError):
        pass
    raise InputError(f"{folder} is neither empty nor an earlier export of this study. Choose a new folder.")


def gold_write(gold: Gold, folder: Path) -> None:
    files = gold_files(gold)
    for stale in check_export_folder(folder, gold.study.name):
        stale.unlink()
    write_folder(files, folder)


def _cell(estimate: Estimate | None) -> object:
    return "nan" if estimate is None or estimate.value is None else estimate.value


def _agreement_table(summary: GoldSummary) -> str:
    names = [annotator.name for annotator in summary.agreement.annotators]
    twos = list(combinations(names, 2)) if len(names) <= MOST_FOR_PAIRWISE_COLUMNS else []
    header = ["data", "kri_full", "kri_full_low", "kri_full_high", "spr_mean", "spr_mean_weighted"]
    header += ["judgments_total", "share_0", *(f"spr_{first},{second}" for first, second in twos)]
    rows = []
    for name, each in [("full", summary.agreement.overall), *summary.agreement.words.items()]:
        pairwise = {(row.first, row.second): row.spearman for row in each.pairwise}
        figures = [each.alpha, Estimate(each.alpha.low), Estimate(each.alpha.high), each.spearman_mean]
        figures.append(each.spearman_weighted)
        rest = [each.zero_share, *(pairwise.get(two) for two in twos)]
        rows.append([name, *map(_cell, figures), each.judgments, *map(_cell, rest)])
    return write_table(header, rows)


def _groupings_table(summary: GoldSummary) -> str:
    clustered = "graded" in summary.measure_names()
    header = ["lemma", "grouping", "nodes", "nodes1", "nodes2", "EARLIER", "LATER", "COMPARE", "DELTA_LATER"]
    rows = [
        [row.lemma, "_".join(row.groupings), sum(row.usages), *row.usages]
        + [_cell(each) for each in (row.earlier.mean, row.later.mean, row.compare.mean, row.delta_later)]
        + [_cell(row.graded)] * clustered
        for row in summary.changes
    ]
    return write_table(header + ["change_graded"] * clustered, rows)
