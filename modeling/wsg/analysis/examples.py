"""Table 3: what two models answer to some queries."""

from collections.abc import Sequence

import numpy as np

from modeling.wsg.analysis.findings import Guess, Prediction
from modeling.wsg.dataset import Example
from modeling.wsg.settings import CANDIDATES
from modeling.wsg.training.pairs import Pairs
from modeling.wsg.training.ranking import Scorer

QUERIES, BEST = 6, 3


class Sample:
    """Queries drawn at random, not for how they turn out. Each has one true source among its candidates."""

    def __init__(self, pairs: Pairs, seed: int) -> None:
        random = np.random.default_rng([seed, 2])
        self.pairs, self.episode = pairs, pairs.episode(QUERIES, random)
        self.candidates = [
            np.append(
                random.permutation(pairs.sources[pairs.verbs[pairs.sources] != pairs.verbs[true]])[
                    : CANDIDATES - 1
                ],
                true,
            )
            for true in self.episode.sources
        ]

    def guesses(self, model: str, scorer: Scorer) -> list[Guess]:
        sources, queries = self.pairs.sources, self.episode.queries
        all_scores, guesses = scorer(queries, np.ones((len(queries), len(sources)), bool)), []
        for scores, candidates in zip(all_scores, self.candidates, strict=True):
            # The true source is the last, so a tie counts against it.
            ranked = candidates[
                np.argsort(-scores[np.searchsorted(sources, candidates)], kind="stable")
            ].tolist()
            best = list(map(self._name, ranked[:BEST]))
            guesses.append(Guess(model, best, ranked.index(candidates[-1]) + 1, len(ranked)))
        return guesses

    def predictions(
        self, guesses: Sequence[Sequence[Guess]], examples: Sequence[Example]
    ) -> list[Prediction]:
        """`guesses` has a list for each model."""
        rows = zip(
            map(examples.__getitem__, self.episode.queries), self.episode.sources, *guesses, strict=True
        )
        return [
            Prediction(
                query.context,
                [(query.start, query.end)],
                self._name(source),
                self._name(query.child),
                answers,
            )
            for query, source, *answers in rows
        ]

    def _name(self, number: int) -> str:
        child = self.pairs.dataset.children[number]
        return f"{child.parent} ({child.gloss})"
