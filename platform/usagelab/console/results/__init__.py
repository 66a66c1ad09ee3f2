"""The page of findings for each kind of run that has one."""

from usagelab.console.results import shift, terms, wsg_data, wsg_train
from usagelab.console.results.page import ResultPage

RESULTS = {
    "cluster": ResultPage("console/results/cluster.html"),
    "corpus": ResultPage("console/results/corpus.html"),
    "shift-sgns": shift.PAGE,
    "shift-ppmi": shift.PAGE,
    "terms": terms.PAGE,
    "wsg-data": wsg_data.PAGE,
    "wsg-train": wsg_train.PAGE,
}
