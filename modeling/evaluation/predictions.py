"""What a shift model says about a study's words."""

from dataclasses import dataclass, field, replace


@dataclass(frozen=True)
class Predictions:
    # Higher means more change.
    scores: dict[str, float]
    # Each word that could not be scored, and why.
    unscored: dict[str, str] = field(default_factory=dict)
    # Counts in the two corpora, where the model saw corpora.
    counts: dict[str, tuple[int, int]] = field(default_factory=dict)
    # Each word's score with each seed, where `scores` is a mean over several.
    seed_scores: dict[str, tuple[float, ...]] = field(default_factory=dict)
    # The words that the model was trained on. They have scores, but count towards no figure.
    seen: list[str] = field(default_factory=list)

    def unseen(self) -> "Predictions":
        """What may be held against a gold."""
        left_out = dict.fromkeys(self.seen, "the model was trained on it")
        scores = {lemma: score for lemma, score in self.scores.items() if lemma not in left_out}
        return replace(self, scores=scores, unscored=self.unscored | left_out)
