"""A number that may be undefined."""

from dataclasses import dataclass

import numpy as np

RESAMPLES = 2000


@dataclass(frozen=True)
class Estimate:
    """A value with an optional 95% interval. An undefined one has no value and says why."""

    value: float | None
    low: float | None = None
    high: float | None = None
    reason: str = ""

    @classmethod
    def undefined(cls, reason: str) -> "Estimate":
        return cls(None, reason=reason)

    @classmethod
    def bootstrapped(cls, value: float, resampled: np.ndarray) -> "Estimate":
        """The percentile interval over the resamples in which the value is defined (not NaN)."""
        defined = resampled[~np.isnan(resampled)]
        if not len(defined):
            return cls(float(value))
        low, high = np.percentile(defined, [2.5, 97.5])
        return cls(float(value), float(low), float(high))
