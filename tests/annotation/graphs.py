"""Words with planted senses and scripted judgments."""

import random
from itertools import combinations

from annotation.formats.dataset import Judgment, Pair, Usage, Word


def planted(senses, pairs=None, wrong=0.0, seed=0, lemma="bank", annotators=1):
    """`senses` has each usage's sense as a letter; the first half is in grouping 1. By default all pairs."""
    rng = random.Random(seed)
    usages = [
        Usage(f"u{at:04}", f"{sense} {lemma} {at}", ((2, 2 + len(lemma)),), str(1 + 2 * at // len(senses)))
        for at, sense in enumerate(senses)
    ]
    every = list(combinations(range(len(senses)), 2))
    word = Word(lemma, usages)
    for a, b in every if pairs is None else rng.sample(every, pairs):
        ends = usages[a].identifier, usages[b].identifier
        word.pairs.append(Pair(*ends))
        for who in range(annotators):
            value = rng.randint(1, 4) if rng.random() < wrong else 4 if senses[a] == senses[b] else 1
            word.judgments.append(Judgment(*ends, f"scripted-{who}", value))
    return word


def true_rating(pair):
    """For a pair as the annotator's page gets it."""
    first, second = (pieces[0] for pieces in pair["passages"])
    return 4 if first == second else 1


def partition(clusters):
    return {frozenset(u for u in clusters if clusters[u] == sense) for sense in set(clusters.values())}


def true_partition(word):
    return partition({usage.identifier: usage.context[0] for usage in word.usages})
