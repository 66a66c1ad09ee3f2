"""Pairs of usages across a parent's source and target sense, for annotators to judge."""

import random
from collections import defaultdict
from collections.abc import Sequence

from annotation.formats.dataset import Pair, Usage, Word
from modeling.wsg.dataset import Dataset, Example
from modeling.wsg.training.pairs import Pairs

GROUPINGS = SOURCE, TARGET = "source", "target"
# The column of a usage that names its child token.
CHILD = "child_token"
PARENTS, PAIRS = 40, 5


def sample_sense_pairs(
    dataset: Dataset, examples: Sequence[Example], parents: int, pairs: int, seed: int
) -> list[Word]:
    """One source and target for each of some test parents. The target's queries are taken first."""
    rng, split = random.Random(seed), Pairs(dataset, "test")
    families: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for target, sources in split.siblings.items():
        families[dataset.children[target].parent] += [(source, target) for source in sources.tolist()]

    def usages(child: int, numbers: Sequence[int], grouping: str) -> list[Usage]:
        columns = {CHILD: dataset.children[child].token}
        return [
            Usage(f"usage-{number}", each.context, ((each.start, each.end),), grouping, columns)
            for number in numbers[:pairs]
            for each in [examples[number]]
        ]

    words = []
    for parent in sorted(rng.sample(sorted(families), min(parents, len(families)))):
        source, target = rng.choice(families[parent])
        first = usages(source, dataset.supports[source].tolist(), SOURCE)
        second = usages(
            target, [*dataset.queries[target].tolist(), *dataset.supports[target].tolist()], TARGET
        )
        both = list(zip(first, second, strict=False))
        words.append(
            Word(
                parent, [u for two in both for u in two], [Pair(a.identifier, b.identifier) for a, b in both]
            )
        )
    return words


def sense_pair(word: Word) -> tuple[str, str] | None:
    """The source and the target token of a word that was sampled here."""
    sides = [{u.columns.get(CHILD, "") for u in word.usages if u.grouping == side} for side in GROUPINGS]
    return (
        (min(sides[0]), min(sides[1])) if all(len(side) == 1 and "" not in side for side in sides) else None
    )
