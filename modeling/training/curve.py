"""A training curve, as plain values that the web process can read."""

from dataclasses import dataclass


@dataclass
class Point:
    step: int
    # The mean since the last point.
    loss: float
    # Spent on the stage's steps so far, without its checks.
    seconds: float
    # The objective's figure on data that it does not train on.
    check: float | None = None
