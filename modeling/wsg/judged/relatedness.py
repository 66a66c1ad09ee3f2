"""The MRR of a source for a target, against how related annotators find the two senses."""

from collections.abc import Sequence

import numpy as np

from annotation.formats.dataset import Word
from annotation.formats.errors import InputError
from annotation.measures.change import WordChange
from modeling.evaluation.correlation import correlate
from modeling.progress import Progress, silent
from modeling.wsg.judged.findings import Relatedness, SensePair
from modeling.wsg.sense_pairs import GROUPINGS, sense_pair
from modeling.wsg.settings import MODELS
from modeling.wsg.trained import Trained
from modeling.wsg.training.evaluation import evaluate
from modeling.wsg.training.pairs import Pairs
from modeling.wsg.training.ranking import Trials


def against_relatedness(
    trained: Trained, words: Sequence[Word], changes: Sequence[WordChange], progress: Progress = silent
) -> Relatedness:
    """Each target is ranked anew on all of its queries, as a run's own table may have drawn few or none."""
    dataset = trained.dataset
    split, number = Pairs(dataset, "test"), {child.token: at for at, child in enumerate(dataset.children)}
    compare = {row.lemma: row.compare for row in changes if row.groupings == GROUPINGS}
    chosen, left_out = {}, {}
    for word in words:
        source, target = (number.get(token, -1) for token in sense_pair(word) or ("", ""))
        if source not in split.siblings.get(target, ()):
            left_out[word.lemma] = "its usages are not of a test source and target in the model's dataset"
        elif not compare[word.lemma].pairs:
            left_out[word.lemma] = "none of its pairs is rated"
        else:
            chosen[word.lemma] = source, target
    if not chosen:
        lemma, reason = next(iter(left_out.items()))
        raise InputError(f"No word of the study can be used. For {lemma}, {reason}.")
    trials = Trials(
        split, len(dataset.usages), trained.settings.seed, targets=sorted({t for _, t in chosen.values()})
    )
    mrr = {}
    for done, model in enumerate(MODELS):
        progress(done / len(MODELS), f"Scoring: {model}")
        mrr[model] = evaluate(trained.network(model), model, trials).by_pair()
    pairs = [
        SensePair(
            lemma,
            dataset.children[source].gloss,
            dataset.children[target].gloss,
            compare[lemma].mean.value or 0,
            compare[lemma].pairs,
            len(dataset.queries[target]),
            {model: mrr[model][source, target] for model in MODELS},
        )
        for lemma, (source, target) in chosen.items()
    ]
    human = np.array([pair.relatedness for pair in pairs])
    correlations = {
        model: correlate(np.array([pair.mrr[model] for pair in pairs]), human) for model in MODELS
    }
    return Relatedness(
        sorted(pairs, key=lambda pair: pair.relatedness), correlations, trials.candidates, left_out
    )
