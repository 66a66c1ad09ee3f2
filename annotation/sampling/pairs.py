"""The SURel design: as many random pairs inside each grouping as between each two."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, combinations_with_replacement

from annotation.formats.dataset import Pair, Usage, unordered

PAIRS_PER_CELL = 20


def usages_needed(per_cell: int, groupings: int = 2) -> int:
    """In each grouping, for no usage to be in two pairs."""
    return per_cell * (groupings + 1)


def sample_pairs(usages: Sequence[Usage], per_cell: int, rng: random.Random) -> list[Pair]:
    """Up to `per_cell` distinct pairs in each cell. A usage is used again only when no fresher one fits."""
    groups: dict[str, list[str]] = defaultdict(list)
    for usage in rng.sample(usages, len(usages)):
        groups[usage.grouping].append(usage.identifier)
    if len(groups) > 1:
        groups.pop("", None)
    names = sorted(groups)
    # Between groupings first, as COMPARE rests on those pairs.
    cells = dict.fromkeys([*combinations(names, 2), *combinations_with_replacement(names, 2)])
    used: Counter[str] = Counter()
    chosen: dict[tuple[str, str], None] = {}
    for first, second in cells:
        for _ in range(per_cell):
            left, right = (sorted(groups[name], key=used.__getitem__) for name in (first, second))
            options = (unordered(a, b) for a in left for b in right if a != b)
            pair = next((option for option in options if option not in chosen), None)
            if pair is None:
                break
            chosen[pair] = None
            used.update(pair)
        for group in groups.values():
            rng.shuffle(group)
    return [Pair(*pair) for pair in chosen]
