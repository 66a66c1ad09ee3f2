"""Taking the forms of the parent words out of a text."""

from collections.abc import Iterable

import regex

from annotation.formats.targets import TOKEN, UNSPACED
from modeling.wsg.dataset import HIDDEN, SPECIAL_TOKENS

HIDDEN_WORD = SPECIAL_TOKENS[HIDDEN]


class Forms:
    """In lower case."""

    def __init__(self, forms: Iterable[str]) -> None:
        self.forms = set(forms)
        # In a script with no spaces, a form may stand anywhere.
        unspaced = sorted(filter(UNSPACED.search, self.forms), key=lambda form: (-len(form), form))
        self._anywhere = regex.compile("|".join(map(regex.escape, unspaced))) if unspaced else None

    def hide(self, text: str) -> str:
        """Also inside phrases and compounds, such as "well-known"."""
        if text.lower() in self.forms:
            return HIDDEN_WORD
        text = TOKEN.sub(lambda word: HIDDEN_WORD if word[0].lower() in self.forms else word[0], text)
        return self._anywhere.sub(HIDDEN_WORD, text) if self._anywhere else text
