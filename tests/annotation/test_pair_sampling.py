import random
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from annotation.formats.dataset import Usage
from annotation.sampling.pairs import sample_pairs


def usages(first, second):
    return [
        Usage(f"{code}{at}", "x", ((0, 1),), code)
        for code, size in zip("ab", (first, second), strict=True)
        for at in range(size)
    ]


@given(st.integers(1, 70), st.integers(1, 70), st.integers(0, 99))
def test_each_cell_is_filled_and_no_usage_is_reused_while_fresh_ones_remain(first, second, seed):
    pairs = sample_pairs(usages(first, second), 20, random.Random(seed))
    assert len({frozenset([pair.first, pair.second]) for pair in pairs}) == len(pairs)
    cells = Counter(pair.first[0] + pair.second[0] for pair in pairs)
    possible = {"aa": first * (first - 1) // 2, "bb": second * (second - 1) // 2, "ab": first * second}
    assert cells == +Counter({cell: min(20, most) for cell, most in possible.items()})
    for code, size in (("a", first), ("b", second)):
        places = [name for pair in pairs for name in (pair.first, pair.second) if name[0] == code]
        assert len(set(places)) == min(size, len(places))


def test_the_seed_decides():
    draws = [sample_pairs(usages(60, 60), 20, random.Random(seed)) for seed in (1, 1, 2)]
    assert draws[0] == draws[1] != draws[2]
