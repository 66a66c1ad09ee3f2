"""Bytes to text, and the one spelling of a word."""

import logging
import unicodedata

from bs4.dammit import UnicodeDammit

from annotation.formats.errors import InputError

# Tried in this order when the file has no byte-order mark.
ENCODINGS = ["utf-8", "windows-1252"]

# It warns of replaced characters, which `decode` refuses with a message of its own.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


def decode(data: bytes, file: str) -> str:
    """Read UTF-8, UTF-16 with a byte-order mark, or Windows-1252."""
    if not data:
        return ""
    guess = UnicodeDammit(data, user_encodings=ENCODINGS)
    text = guess.unicode_markup
    if text is None or guess.contains_replacement_characters or "\0" in text:
        raise InputError(f"{file}: this is not a text file in a known encoding. Save it as UTF-8 text.")
    return text


def clean_word(word: str) -> str:
    """NFD and NFC spellings of a lemma are one word. Never apply this to a context: offsets would move."""
    return unicodedata.normalize("NFC", word.strip())
