"""The paper's table 2 from the cpu preset: the supervised prototype model against the better baseline.

Datasets and finished runs are kept, and an interrupted run resumes. The whole table goes to standard error.
"""

from collections.abc import Iterator
from itertools import product
from typing import get_args

from pydantic import TypeAdapter

from benchmarks.harness.case import Case
from benchmarks.harness.corpora import HOME, corpus
from benchmarks.harness.resources import find
from modeling.shift.cache import FolderCache
from modeling.wsg.data.preparation import prepare
from modeling.wsg.dataset import EXAMPLES, Dataset
from modeling.wsg.needs import locate
from modeling.wsg.results import PUBLISHED, RESULTS, Results
from modeling.wsg.settings import MODELS, DataSettings, Method, preset_settings
from modeling.wsg.training.experiment import train

CORPORA = {"domain": "en_wikipedia", "synset": "semcor"}
METHODS = sorted(get_args(Method), reverse=True)


def run() -> Iterator[Case]:
    for method, (senses, partition) in product(METHODS, PUBLISHED):
        folder = HOME / "wsg" / f"{senses}-{partition}"
        if not (folder / "data" / EXAMPLES).exists():
            text, settings = corpus(CORPORA[senses]), DataSettings(senses, partition)
            prepare(text, settings, locate(text, settings, find), folder / "data", cache=FolderCache(HOME / "parses"))
        if not (folder / method / RESULTS).exists():
            train(Dataset.load(folder / "data"), preset_settings("cpu", method), folder / method)
        results = TypeAdapter(Results).validate_json((folder / method / RESULTS).read_bytes())

        name = f"{senses}, {partition}, {method}"
        print(f"{name}: MRR-{results.candidates}, chance {results.chance:.1f}, untrained {results.untrained.mrr:.1f}")
        for model in MODELS:
            cells = (f"{score.mrr:.1f} ± {score.sd:.1f}" for score in results.scores if score.model == model)
            print(model, *cells, *PUBLISHED[senses, partition][model], sep=" | ")
        supervised = {score.model: score.mrr for score in results.scores if score.supervised}
        yield Case(name, supervised["prototype"], max(supervised["mlm"], supervised["sts"]))
