"""One comparison of usagelab with a baseline."""

import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    name: str
    ours: float
    baseline: float
    # True for times and losses.
    lower_is_better: bool = False

    @property
    def ratio(self) -> float | None:
        """Above 1 when we are ahead. None unless both figures are positive."""
        if min(self.ours, self.baseline) <= 0:
            return None
        return self.baseline / self.ours if self.lower_is_better else self.ours / self.baseline

    def as_json(self) -> dict[str, str | float | None]:
        return {"case": self.name, "ours": self.ours, "baseline": self.baseline, "ratio": self.ratio}

    def __str__(self) -> str:
        ratio = "undefined" if self.ratio is None else f"{self.ratio:.2f}"
        return f"{self.name}: ours {self.ours:.4g}, baseline {self.baseline:.4g}, ratio {ratio}"


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
