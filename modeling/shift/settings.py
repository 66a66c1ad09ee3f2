"""Settings of the models that are trained on corpora. docs/shift-and-terms.md gives the reasons."""

from dataclasses import dataclass

from annotation.formats.errors import InputError

# Fewer shuffles say too little about their own spread.
FEWEST_SHUFFLES = 3


@dataclass(frozen=True, kw_only=True)
class ShiftSettings:
    # A word is scored when training saw it this often in both corpora.
    min_frequency: int = 20
    # A word gets a vector when training saw it this often. That is enough for a word asked for by name.
    min_count: int = 5
    neighbours: int = 10
    # Rounds of the shuffle control, each of which trains on both corpora again. 0 leaves it out.
    shuffles: int = 0
    seed: int = 0

    def __post_init__(self) -> None:
        self._require(1, "min_frequency", "min_count")
        self._require(0, "neighbours", "seed")
        if self.shuffles and self.shuffles < FEWEST_SHUFFLES:
            raise InputError(f"shuffles must be 0, for no control, or at least {FEWEST_SHUFFLES}.")

    def _require(self, lowest: int, *names: str) -> None:
        for name in names:
            if not getattr(self, name) >= lowest:
                raise InputError(f"{name} must be at least {lowest}, not {getattr(self, name)}.")


@dataclass(frozen=True, kw_only=True)
class SgnsSettings(ShiftSettings):
    # How many seeds to train with, counting up from `seed`.
    seeds: int = 3
    dimensions: int = 100
    window: int = 10
    negatives: int = 2
    learning_rate: float = 0.05
    subsampling: float = 0.001
    # 0 chooses for each corpus by its size.
    epochs: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require(1, "seeds", "dimensions", "window", "negatives")
        self._require(0, "subsampling", "epochs")
        if not 0 < self.learning_rate <= 0.2:
            raise InputError(f"learning_rate must be above 0 and at most 0.2, not {self.learning_rate}.")


@dataclass(frozen=True, kw_only=True)
class PpmiSettings(ShiftSettings):
    window: int = 2
    # The power to which context counts are raised; below 1 it tempers PMI's liking for rare contexts.
    smoothing: float = 0.75

    def __post_init__(self) -> None:
        super().__post_init__()
        self._require(1, "window")
        self._require(0, "smoothing")
