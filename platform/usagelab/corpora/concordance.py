"""One word in several corpora at once."""

from collections.abc import Sequence
from dataclasses import dataclass

from modeling.corpus import Occurrence, find_lemma
from usagelab.corpora.access import corpus_files
from usagelab.corpora.models import Corpus


@dataclass(frozen=True)
class Concordance:
    corpus: Corpus
    lemma: str
    count: int
    per_million: float
    lines: list[Occurrence]
    # Lemmas that differ from the word only in letter case.
    others: list[str]


def concordances(word: str, corpora: Sequence[Corpus], lines: int, seed: int = 0) -> list[Concordance]:
    """With a random sample of each corpus's lines."""
    found = []
    for corpus in corpora:
        text = corpus_files(corpus)
        count = text.count(find_lemma(word, [text]) or word, exact=True)
        sample = text.sample(count.lemma, lines, seed, neighbours=0, exact=True)
        others = sorted(set(text.vocabulary.spellings(word)) - {count.lemma})
        found.append(
            Concordance(
                corpus, count.lemma, count.total, 1e6 * count.total / text.summary.words, sample, others
            )
        )
    return found
