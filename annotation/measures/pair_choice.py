"""How a pair came to be asked about. Only those drawn at random give unbiased averages."""

from enum import StrEnum

from annotation.formats.dataset import Word, unordered

# A column of instances.csv. A pair with no reason of the purposive kind counts as random.
CHOSEN_BY = "chosen_by"


class Reason(StrEnum):
    RANDOM = "random"
    # A usage that has no sense yet, against a known sense.
    UNPLACED = "unplaced"
    # Two senses that have hardly been compared.
    UNCOMPARED = "uncompared"
    # A usage, or part of a sense, that hangs on one weak judgment.
    WEAK = "weak"
    # Next to a judgment that contradicts the senses.
    CONFLICT = "conflict"
    # Joins two parts of a graph that is too sparse.
    CONNECTING = "connecting"
    # For one more judgment of a chosen pair on which annotators differ. The pair keeps its own reason.
    DISAGREEMENT = "disagreement"


PURPOSIVE = [reason.value for reason in Reason if reason != Reason.RANDOM]


def chosen_pairs(word: Word) -> set[tuple[str, str]]:
    return {
        unordered(pair.first, pair.second) for pair in word.pairs if pair.columns.get(CHOSEN_BY) in PURPOSIVE
    }
