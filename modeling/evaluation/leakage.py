"""Which words a model has seen in training."""

from collections.abc import Iterable, Mapping, Sequence

from annotation.formats.text import clean_word
from modeling.corpus.vocabulary import POS_SUFFIX

# Datasets name Norwegian in three ways.
SAME_LANGUAGE = {"nb": "no", "nn": "no"}


def bare_lemma(lemma: str) -> str:
    return POS_SUFFIX.sub("", clean_word(lemma))


def word_key(lemma: str) -> str:
    """`Plane_nn` and `plane` are one word."""
    return clean_word(bare_lemma(lemma).casefold())


def language_key(code: str) -> str:
    """`de-AT` and `de` are one language."""
    primary = code.strip().lower().replace("_", "-").partition("-")[0]
    return SAME_LANGUAGE.get(primary, primary)


def seen_among(lemmas: Iterable[str], language: str, seen: Mapping[str, Sequence[str]]) -> list[str]:
    """`seen` has keys by language. Where either language is unknown, words are compared across all."""
    language = language_key(language)
    keys = {key for other, words in seen.items() if not language or other in (language, "") for key in words}
    return [lemma for lemma in lemmas if word_key(lemma) in keys]
