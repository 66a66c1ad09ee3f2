"""A finished training run's folder, opened again."""

import json
from dataclasses import dataclass
from pathlib import Path

import transformers

from modeling.training.hardware import local_hardware
from modeling.wsg.dataset import Dataset, Split
from modeling.wsg.results import RESULTS
from modeling.wsg.settings import TrainSettings
from modeling.wsg.training.network import Network


@dataclass(frozen=True)
class Trained:
    folder: Path
    # With the splits that training used.
    dataset: Dataset
    settings: TrainSettings
    # The one that was scored.
    split: Split

    @classmethod
    def open(cls, folder: Path, dataset: Dataset) -> "Trained":
        results = json.loads((folder / RESULTS).read_bytes())
        return cls(
            folder,
            dataset.excluding(results["excluded"]),
            TrainSettings(**results["training"]),
            results["split"],
        )

    def network(self, stage: str) -> Network:
        transformers.logging.disable_progress_bar()
        return Network(self.dataset, self.settings, local_hardware()).restore(self.folder / stage)
