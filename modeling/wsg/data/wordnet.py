"""WordNet 3.0, read from its database files."""

import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from annotation.formats.errors import InputError
from modeling.wsg.data.sentences import ADJECTIVE, ADVERB, NOUN, VERB

DATA_FILES = {NOUN: "data.noun", VERB: "data.verb", ADJECTIVE: "data.adj", ADVERB: "data.adv"}
FILES = ["index.sense", "verb.exc", *DATA_FILES.values()]
# The digit after the % of a sense key; 5 is a satellite adjective.
KEY_POS = {"1": NOUN, "2": VERB, "3": ADJECTIVE, "4": ADVERB, "5": ADJECTIVE}
# The paper's 11 supersenses, by the number of their lexicographer file.
DOMAINS = {
    "04": "act",
    "06": "artifact",
    "07": "attribute",
    "09": "cognition",
    "10": "communication",
    "11": "event",
    "14": "group",
    "15": "location",
    "18": "person",
    "26": "state",
    "28": "time",
}


def key_lemma(key: str) -> str:
    return key.partition("%")[0]


def key_pos(key: str) -> str:
    return KEY_POS[key.partition("%")[2][0]]


def key_domain(key: str) -> str | None:
    return DOMAINS.get(key.partition("%")[2][2:4])


@dataclass(frozen=True, slots=True)
class Synset:
    definition: str
    examples: tuple[str, ...]


class WordNet:
    """Senses are named by their keys, which are the same in every packaging; synset offsets are not."""

    def __init__(self, folder: Path) -> None:
        if missing := [name for name in FILES if not (folder / name).is_file()]:
            raise InputError(f"{folder} lacks {', '.join(missing)}. Give the folder of WordNet's database.")
        self._data = {pos: (folder / name).read_bytes() for pos, name in DATA_FILES.items()}
        self._offsets: dict[str, int] = {}
        numbered = defaultdict(list)
        for line in (folder / "index.sense").read_text("utf-8").splitlines():
            key, offset, number, _ = line.split()
            self._offsets[key] = int(offset)
            numbered[key_lemma(key), key_pos(key)].append((int(number), key))
        self._senses = {word: [key for _, key in sorted(keys)] for word, keys in numbered.items()}
        self._irregular = defaultdict(set)
        for line in (folder / "verb.exc").read_text("utf-8").splitlines():
            form, *lemmas = line.split()
            for lemma in lemmas:
                self._irregular[lemma].add(form)

    def __contains__(self, key: str) -> bool:
        return key in self._offsets

    def senses(self, lemma: str, pos: str) -> list[str]:
        """The commonest first; none for an unknown word."""
        return self._senses.get((lemma, pos), [])

    def synset(self, key: str) -> Synset:
        gloss = self._line(key_pos(key), self._offsets[key]).partition(" | ")[2]
        return Synset(gloss.partition('"')[0].strip(" ;:"), tuple(re.findall(r'"([^"]+)"', gloss)))

    def wu_palmer(self, first: str, second: str) -> float:
        """The similarity of two senses of one part of speech. Verbs get a common root above their own."""
        pos = key_pos(first)
        above, other = (self._ancestors(pos, self._offsets[key]) for key in (first, second))
        if not (shared := above.keys() & other.keys()):
            return 2 / (max(above.values()) + max(other.values()) + 4)
        depth, lowest = max((self._depth(pos, offset), offset) for offset in shared)
        return 2 * depth / (above[lowest] + other[lowest] + 2 * depth)

    def _line(self, pos: str, offset: int) -> str:
        data = self._data[pos]
        return data[offset : data.index(b"\n", offset)].decode("utf-8")

    def _hypernyms(self, pos: str, offset: int) -> list[int]:
        return list(map(int, re.findall(r" @i? (\d{8}) ", self._line(pos, offset).partition(" | ")[0])))

    def _ancestors(self, pos: str, offset: int) -> dict[int, int]:
        """The fewest steps up to each, itself included."""
        steps, queue = {offset: 0}, [offset]
        for synset in queue:
            for hypernym in self._hypernyms(pos, synset):
                if hypernym not in steps:
                    steps[hypernym] = steps[synset] + 1
                    queue.append(hypernym)
        return steps

    def _depth(self, pos: str, offset: int, below: frozenset[int] = frozenset()) -> int:
        """On the longest path from a root, which has the depth 1. WordNet 3.0 has a cycle among its verbs."""
        above = set(self._hypernyms(pos, offset)) - below
        return 1 + max((self._depth(pos, hypernym, below | {offset}) for hypernym in above), default=0)

    def inflections(self, verb: str) -> set[str]:
        """The regular forms, and those that WordNet lists, which include doubled consonants."""
        stem = verb.removesuffix("e")
        hissing = verb.endswith(("s", "x", "z", "ch", "sh", "o"))
        forms = {verb, verb + ("es" if hissing else "s"), stem + "ed", stem + "ing"}
        if verb.endswith(("ee", "oe", "ye")):
            forms.add(verb + "ing")
        if verb.endswith("y"):
            forms |= {verb[:-1] + "ies", verb[:-1] + "ied"}
        return forms | self._irregular.get(verb, set())
