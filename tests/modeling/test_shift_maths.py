"""The parts of the shift models, against answers worked out another way."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import ortho_group
from sklearn.preprocessing import normalize

from modeling.corpus.training_text import TrainingText
from modeling.shift.ppmi import Ppmi
from modeling.shift.procrustes import aligned_cosines
from modeling.shift.settings import PpmiSettings
from modeling.shift.shuffle import Shuffler, controls
from modeling.shift.space import Space

SENTENCES = st.lists(st.lists(st.sampled_from("abcdef"), min_size=1, max_size=8), min_size=1, max_size=12)


def text_of(sentences):
    lemmas = sorted({word for sentence in sentences for word in sentence})
    words = np.array([lemmas.index(word) for sentence in sentences for word in sentence], np.int32)
    return TrainingText(lemmas, words, np.array([len(sentence) for sentence in sentences]))


def sentences_of(text):
    return [[text.lemmas[word] for word in text.words[a:b]] for a, b in pairwise(text.starts)]


def space_of(vectors):
    return Space([f"w{row}" for row in range(len(vectors))], np.full(len(vectors), 100), normalize(vectors))


def test_a_rotated_copy_shows_no_shift():
    vectors = np.random.default_rng(0).normal(size=(200, 30))
    source, rotated = space_of(vectors), space_of(vectors @ ortho_group.rvs(30, random_state=1))
    reordered = Space(rotated.lemmas[::-1], rotated.counts, rotated.vectors[::-1])
    assert aligned_cosines(source, reordered, source.lemmas) == pytest.approx(1)


def test_unrelated_spaces_do_not_look_alike_when_few_words_are_shared():
    first, second = map(space_of, np.random.default_rng(0).normal(size=(2, 150, 100)))
    assert abs(aligned_cosines(first, second, first.lemmas).mean()) < 0.05


@settings(max_examples=40, derandomize=True, deadline=None)
@given(SENTENCES, st.integers(1, 4))
def test_ppmi_equals_a_count_by_loops(sentences, window):
    pairs = Counter(
        (word, other)
        for sentence in sentences
        for at, word in enumerate(sentence)
        for near, other in enumerate(sentence)
        if 0 < abs(at - near) <= window
    )
    text = text_of(sentences)
    totals = {word: sum(pairs[word, other] for other in text.lemmas) for word in text.lemmas}
    expected = np.zeros((len(totals), len(totals)))
    for (word, other), count in pairs.items():
        context = totals[other] ** 0.75 / sum(total**0.75 for total in totals.values())
        pmi = math.log(count / totals[word] / context)
        expected[text.lemmas.index(word), text.lemmas.index(other)] = pmi if pmi > 1e-9 else 0
    space = Ppmi(PpmiSettings(window=window, smoothing=0.75)).train(text, 0, lambda share: None)
    assert space.vectors.toarray() == pytest.approx(normalize(expected), abs=1e-5)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(SENTENCES, st.integers(1, 5))
def test_dropping_rare_words_keeps_the_sentences_apart(sentences, floor):
    counts = Counter(word for sentence in sentences for word in sentence)
    kept = [[word for word in sentence if counts[word] >= floor] for sentence in sentences]
    assert sentences_of(text_of(sentences).frequent(floor)) == [sentence for sentence in kept if sentence]


def test_a_shuffle_moves_sentences_but_keeps_counts_that_differ_between_the_corpora():
    random, words = np.random.default_rng(0), list("abcdefghijkl")
    weights = np.geomspace(1, 3, len(words))
    source, target = (
        random.choice(words, (size, 4), p=odds / odds.sum()).tolist()
        for size, odds in ((6000, weights), (1000, weights[::-1]))
    )
    shuffler = Shuffler(text_of(source), text_of(target), words)
    shuffles = [shuffler.deal(random) for _ in range(30)]
    assert sorted(sentences_of(shuffles[0].source) + sentences_of(shuffles[0].target)) == sorted(
        source + target
    )
    assert shuffles[0].moved > 0.5
    counts = np.mean([shuffle.target.counts for shuffle in shuffles], axis=0)
    assert counts == pytest.approx(text_of(target).counts, rel=0.04)


def test_one_word_in_twenty_passes_the_control_by_chance():
    real, *shuffled = np.random.default_rng(0).normal(size=(6, 4000))
    found = list(controls(real, np.array(shuffled), np.zeros(4000)))
    assert np.mean([control.passes for control in found]) == pytest.approx(0.05, abs=0.01)
