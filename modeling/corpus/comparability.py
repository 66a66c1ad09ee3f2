"""Whether two corpora's lemmas can be set against each other."""

from annotation.formats.errors import InputError
from modeling.corpus.corpus import Corpus


def comparison_warnings(first: Corpus, second: Corpus) -> list[str]:
    """Refuses corpora in different languages."""
    one, other = first.summary, second.summary
    if one.analysis.base_language != other.analysis.base_language:
        raise InputError(
            f"The corpora are in different languages, {one.analysis.language} and {other.analysis.language}."
        )
    warnings = []
    if one.content_hash == other.content_hash:
        warnings.append("The two corpora are the same text.")
    if (one.analyser_version, one.tagged) != (other.analyser_version, other.tagged):
        warnings.append(
            f"The corpora were analysed differently ({one.analyser_version}; {other.analyser_version}), so a "
            "word can differ between them only because its lemma or its tag does. Analyse both the same way."
        )
    return warnings
