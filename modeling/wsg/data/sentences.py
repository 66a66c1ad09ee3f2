"""Sentences and the words in them that have a sense."""

from dataclasses import dataclass

from annotation.formats.dataset import Span

# WordNet's parts of speech.
NOUN, VERB, ADJECTIVE, ADVERB = "n", "v", "a", "r"
# WikiText's tokenised form has this for every rare word.
WIKITEXT_UNKNOWN = "<unk>"


@dataclass(slots=True)
class Mention:
    position: int
    # WordNet's spelling: lower case, with underscores between the words of a phrase.
    lemma: str
    pos: str
    # A WordNet sense key, or empty while the sense is unknown.
    sense: str = ""
    # Verbs only: the object, and the position of the preposition that governs it.
    object: "Mention | None" = None
    preposition: int | None = None

    @property
    def head(self) -> str:
        """`take` for `take_place`."""
        return self.lemma.partition("_")[0]


@dataclass(slots=True)
class Sentence:
    # Each with the space that follows it.
    words: list[str]
    # Every verb, and in a sense-tagged corpus every tagged word.
    mentions: list[Mention]

    @property
    def text(self) -> str:
        return "".join(self.words).rstrip()

    @property
    def verbs(self) -> list[Mention]:
        return [mention for mention in self.mentions if mention.pos == VERB]

    def span(self, position: int) -> Span:
        start = sum(map(len, self.words[:position]))
        return start, start + len(self.words[position].rstrip())
