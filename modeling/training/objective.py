"""What the training loop minimises.

A batch depends only on its number, so a run can resume anywhere and processes
need not agree on anything but the step.
"""

import zlib
from abc import ABC, abstractmethod
from typing import Protocol

import numpy as np
from torch import Tensor, nn

from modeling.training.hardware import Hardware


class Plan(Protocol):
    """The settings that the loop reads."""

    @property
    def seed(self) -> int: ...
    @property
    def checks(self) -> int: ...
    @property
    def schedule(self) -> bool: ...


class Objective(nn.Module, ABC):
    batches: int
    rate: float
    # Whether training ends with the weights of its highest check rather than its last.
    keeps_best: bool

    def __init__(self, name: str, network: nn.Module, hardware: Hardware, plan: Plan) -> None:
        super().__init__()
        self.name, self.network, self.hardware, self.plan = name, network, hardware, plan

    def random(self, number: int) -> np.random.Generator:
        return np.random.default_rng([self.plan.seed, zlib.crc32(self.name.encode()), number])

    @abstractmethod
    def forward(self, number: int) -> Tensor:
        """The loss of a batch."""

    @abstractmethod
    def check(self) -> float:
        """A figure on data that is not trained on."""
