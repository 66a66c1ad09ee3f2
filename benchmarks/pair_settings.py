"""The development data on which the cpu preset was chosen: the preset against other recipes.

A quarter of the words of CoMeDi's train part is held out, in five languages. Each recipe trains on about 20
usages of every other word and 2,000 of WiC. No word of SURel or DWUG EN takes part.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from annotation.formats.reading import read_dataset
from benchmarks.harness.case import Case
from benchmarks.harness.corpora import HOME, data
from modeling.evaluation.pair_level import figures
from modeling.pairs.experiment import STATES, examples, learn
from modeling.pairs.objective import score
from modeling.pairs.preparation import Source, prepare
from modeling.pairs.selection import development_keys, within_budget
from modeling.pairs.settings import preset_settings
from modeling.pairs.thresholds import labels

LANGUAGES = {"german": "de", "swedish": "sv", "spanish": "es", "norwegian": "no", "chinese": "zh"}
BASE, LARGE = "FacebookAI/xlm-roberta-base", "FacebookAI/xlm-roberta-large"
RECIPES = {
    "itself": (LARGE, {}),
    "the base encoder": (BASE, {"depth": 0.92}),
    "the base encoder, in groups of 8": (BASE, {"depth": 0.92, "group": 8, "batch": 48}),
}
COMEDI_USAGES, WIC_USAGES, HELD_OUT_USAGES_OF_WORD = 5700, 2000, 30


def run() -> Iterator[Case]:
    training, held_out = split()
    found = {name: trial(training, held_out, model, **changes) for name, (model, changes) in RECIPES.items()}
    preset, *_ = found.values()
    for name, figures_of_recipe in found.items():
        for measure, ours, theirs in zip(("Spearman", "alpha"), preset, figures_of_recipe, strict=True):
            yield Case(f"{measure}, against {name}", ours, theirs)


def split():
    sources = [
        Source(name, code, read_dataset(data(f"gold/comedi/train/{name}")).words)
        for name, code in LANGUAGES.items()
    ]
    sources.append(Source("wic", "en", read_dataset(data("gold/wic/train.data.txt")).words))
    reported = [
        (code, [path.name for path in data(f"gold/{name}/data").iterdir()])
        for name, code in (("surel", "de"), ("dwug_en", "en"))
    ]
    dataset = prepare(sources, reported)
    comedi = [word for word in dataset.words if word.study != "wic"]
    wic = [word for word in dataset.words if word.study == "wic"]
    keys = development_keys(comedi, 0.25, seed=99)
    words = within_budget(comedi, COMEDI_USAGES, 0) + within_budget(wic[::2], WIC_USAGES, 0)
    held_out = [word for word in comedi if word.key in keys]
    return (
        replace(dataset, words=[word for word in words if word.key not in keys]),
        within_budget(held_out, HELD_OUT_USAGES_OF_WORD * len(keys), 0),
    )


def trial(training, held_out, model, **changes):
    """Spearman and ordinal alpha, each averaged over the languages."""
    settings = preset_settings("cpu", development_share=0.15, checks=1, **changes)
    (HOME / "pairs").mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as folder:
        learned = learn(training, model, settings, Path(folder), states=HOME / "pairs" / STATES)
    scored = score(learned.network, examples(learned.network, held_out, settings))
    found = []
    for name in LANGUAGES:
        cosines, weights = (each[scored.studies == name] for each in (scored.cosines, scored.weights))
        each = figures(cosines, labels(cosines, learned.card.thresholds), weights, np.zeros(len(weights)))
        found.append((each.spearman.value, each.alpha.value))
    print(model, changes, np.round(found, 2).T.tolist(), np.mean(found, 0).round(3), flush=True)
    return np.mean(found, 0)
