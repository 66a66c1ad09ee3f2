"""Every kind of run, by name."""

from usagelab.runs.kinds import corpus, shift_contextual, shift_spaces, terms

KINDS = {
    kind.name: kind
    for kind in (
        shift_contextual.KIND,
        shift_spaces.SGNS,
        shift_spaces.PPMI,
        terms.KIND,
        corpus.KIND,
    )
}
