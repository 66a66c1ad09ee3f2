"""The page of findings for each kind of run that has one."""

from usagelab.console.results import (
    model_annotate,
    pair_score,
    pair_train,
    shift,
    shift_contextual,
    terms,
    wsg_analyses,
    wsg_data,
    wsg_judged,
    wsg_train,
)
from usagelab.console.results.page import ResultPage

RESULTS = {
    "cluster": ResultPage("console/results/cluster.html"),
    "corpus": ResultPage("console/results/corpus.html"),
    "resource": ResultPage("console/results/resource.html"),
    "model-annotate": model_annotate.PAGE,
    "shift-contextual": shift_contextual.PAGE,
    "pair-score": pair_score.PAGE,
    "pair-train": pair_train.PAGE,
    "shift-sgns": shift.PAGE,
    "shift-ppmi": shift.PAGE,
    "terms": terms.PAGE,
    "wsg-data": wsg_data.PAGE,
    "wsg-train": wsg_train.PAGE,
    "wsg-analyse": wsg_analyses.PAGE,
    "wsg-explore": ResultPage("console/results/wsg_explore.html"),
    "wsg-score": wsg_judged.SCORE_PAGE,
    "wsg-relatedness": wsg_judged.RELATEDNESS_PAGE,
}
