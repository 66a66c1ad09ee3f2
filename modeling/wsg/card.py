"""What a trained model says about its dataset, beside its weights."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

from modeling.wsg.dataset import Dataset
from modeling.wsg.settings import Similarity

CARD = "wsg.json"


@dataclass(frozen=True)
class WsgCard:
    language: str
    similarity: Similarity
    # One over the temperature of equations 6 and 8.
    scale: float
    # By verb: the ids of its child tokens, and its forms.
    children: dict[str, list[int]]
    forms: dict[str, list[str]]
    # Whether pretraining had HIDDEN for every other mention of those forms.
    hides_homographs: bool
    # With their forms: the verbs of supervised training and its checks, and any whose senses a gold supplied.
    seen: list[str]

    @classmethod
    def of(cls, dataset: Dataset, similarity: Similarity, scale: float) -> "WsgCard":
        children = defaultdict(list)
        for number, child in enumerate(dataset.children, len(dataset.subwords)):
            children[child.verb].append(number)
        annotated = dataset.settings.senses == "study"
        seen = {
            child.verb for child in dataset.children if annotated or child.split in ("train", "development")
        }
        seen.update(*(dataset.forms.get(verb, ()) for verb in seen))
        hides = not dataset.settings.keep_homographs
        return cls(dataset.language, similarity, scale, dict(children), dataset.forms, hides, sorted(seen))

    def save(self, folder: Path) -> None:
        (folder / CARD).write_text(json.dumps(asdict(self)))

    @classmethod
    def find(cls, location: str | Path) -> "WsgCard | None":
        file = Path(location, CARD)
        return cls(**json.loads(file.read_bytes())) if file.is_file() else None
