"""Every kind of run, by name."""

from usagelab.runs.kinds import cluster, corpus, shift_contextual, shift_spaces, terms, wsg_data, wsg_train

KINDS = {
    kind.name: kind
    for kind in (
        shift_contextual.KIND,
        shift_spaces.SGNS,
        shift_spaces.PPMI,
        terms.KIND,
        wsg_data.KIND,
        wsg_train.KIND,
        corpus.KIND,
        cluster.KIND,
    )
}
