"""A small study to try usagelab on. Its sentences are model-written, and it comes with no judgments."""

from importlib.resources import files

from django.db import transaction

from annotation.formats.dataset import Dataset, Pair, Usage, Word
from annotation.formats.tables import read_table
from annotation.studies.importing import free_name, study_create
from annotation.studies.models import Study
from usagelab.accounts.models import User

# 90 MB and English only, so that the first report comes within a minute.
SMALL_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
DESCRIPTION = (
    "A demo: English words in general use and in cooking. The sentences are model-written, not taken from a "
    "corpus, so no finding should rest on them."
)
# By a usage's place among its word's four general and four cooking sentences.
PAIRS = [(0, 1), (4, 5), (2, 6), (3, 7)]


@transaction.atomic
def demo_create(owner: User) -> Study:
    table = read_table(
        files(__name__).joinpath("sentences.tsv").read_bytes(), "demo", ["lemma", "grouping", "text"]
    )
    words: dict[str, Word] = {}
    for line, row in table.records():
        before, target, after = row["text"].split("*")
        span = (len(before), len(before + target))
        usage = Usage(f"model-written-{line}", before + target + after, (span,), row["grouping"])
        words.setdefault(row["lemma"], Word(row["lemma"])).usages.append(usage)
    for word in words.values():
        word.pairs = [
            Pair(word.usages[first].identifier, word.usages[second].identifier) for first, second in PAIRS
        ]
    study = study_create(Dataset(list(words.values())), free_name("demo"), "en", owner)
    study.description, study.grouping_names, study.is_demo = (
        DESCRIPTION,
        {"1": "general", "2": "cooking"},
        True,
    )
    study.save()
    return study
