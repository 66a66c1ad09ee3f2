"""Files to upload to the DURel tool, which is stricter than the WUG layout."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from annotation.formats import records
from annotation.formats.dataset import Dataset, Usage, Word, unordered
from annotation.formats.errors import InputError, RowError
from annotation.formats.targets import format_spans, parse_spans
from annotation.formats.wug_writer import folder_names, wug_table

SENTENCE = "indexes_target_sentence"
README = (
    "Upload the _uses files to the DURel tool, with the _instances or the _annotations files.\n"
    "It takes annotations only from annotators who have an account there under the same name.\n"
)


def write_durel(dataset: Dataset) -> dict[str, str]:
    """Each file's name and text. The README lists what had to change."""
    if dataset.word_scores:
        raise InputError("The DURel tool takes usages, and this gold has only a score for each word.")
    files: dict[str, str] = {}
    changes: Counter[str] = Counter()
    for given, name in zip(dataset.words, folder_names(word.lemma for word in dataset.words), strict=True):
        word = _fitted(given, changes)
        for kind, standard, rows in (
            ("uses", records.USES, records.usage_records(word)),
            ("instances", records.INSTANCES, records.pair_records(word)),
            ("annotations", records.JUDGMENTS, records.judgment_records(word)),
        ):
            if rows:  # the tool refuses a file that has only a header
                files[f"{name}_{kind}.csv"] = wug_table(standard, rows)
    listed = "".join(f"{change}: {count:,}.\n" for change, count in changes.items() if count)
    return files | {"README.txt": README + listed}


def _fitted(word: Word, changes: Counter[str]) -> Word:
    pairs = [pair for pair in word.pairs if pair.first != pair.second]
    rated = [
        j for j in word.judgments if j.value is not None and j.first != j.second and not j.is_adjudication
    ]
    latest = {(unordered(j.first, j.second), j.annotator): j for j in rated}
    changes["Pairs of a usage with itself, left out"] += len(word.pairs) - len(pairs)
    changes["Their judgments, rulings and rows with no rating, left out"] += len(word.judgments) - len(rated)
    changes["Judgments that the same annotator repeated later, left out"] += len(rated) - len(latest)
    changes["Targets in several parts, cut to the first"] += sum(len(u.spans) > 1 for u in word.usages)
    return Word(word.lemma, [_fitted_usage(usage) for usage in word.usages], pairs, list(latest.values()))


def _fitted_usage(usage: Usage) -> Usage:
    """One target span, inside one sentence span, inside the context."""
    start, end = usage.spans[0] if usage.spans else (0, 0)
    sentence = (0, len(usage.context))
    with suppress(RowError):
        given = parse_spans(usage.columns.get(SENTENCE, ""), len(usage.context))
        sentence = next((span for span in given if span[0] <= start and end <= span[1]), sentence)
    return replace(
        usage, spans=((start, end),), columns=usage.columns | {SENTENCE: format_spans((sentence,))}
    )
