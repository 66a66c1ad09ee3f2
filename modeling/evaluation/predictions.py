"""What a shift model says about a study's words."""

from dataclasses import dataclass, field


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
