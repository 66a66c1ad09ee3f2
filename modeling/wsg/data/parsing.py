"""Verbs and their objects, found with spaCy."""

import hashlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from modeling.cache import Cache
from modeling.progress import Progress, silent
from modeling.wsg.data.sentences import NOUN, VERB, WIKITEXT_UNKNOWN, Mention, Sentence

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc, Token

SENTENCES_IN_CHUNK = 5000
CACHED_ATTRIBUTES = ["ORTH", "TAG", "POS", "LEMMA", "HEAD", "DEP"]


def parse(
    nlp: "Language", texts: Sequence[str], cache: Cache | None = None, progress: Progress = silent
) -> Iterator[Sentence]:
    """With a `cache`, text that this pipeline has parsed before is read back."""
    tokenizer: Any = nlp.tokenizer
    tokenizer.add_special_case(WIKITEXT_UNKNOWN, [{"ORTH": WIKITEXT_UNKNOWN}])
    for start in range(0, len(texts), SENTENCES_IN_CHUNK):
        progress(start / len(texts), f"Parsing {len(texts):,} sentences")
        for doc in _docs(nlp, texts[start : start + SENTENCES_IN_CHUNK], cache):
            words = [sys.intern(token.text_with_ws) for token in doc]
            yield Sentence(words, [_verb(token) for token in doc if token.pos_ == "VERB"])


def add_objects(nlp: "Language", sentences: Sequence[Sentence], progress: Progress = silent) -> None:
    """Give the verbs of a sense-tagged corpus their objects, which keep the senses that they have."""
    from spacy.tokens import Doc

    docs = (Doc(nlp.vocab, [word.strip() for word in sentence.words]) for sentence in sentences)
    for done, (sentence, doc) in enumerate(zip(sentences, nlp.pipe(docs), strict=True)):
        progress(done / len(sentences), f"Parsing {len(sentences):,} sentences")
        nouns = {mention.position: mention for mention in sentence.mentions if mention.pos == NOUN}
        for verb in sentence.verbs:
            parsed = _verb(doc[verb.position])
            if parsed.object:
                verb.object = nouns.get(parsed.object.position, parsed.object)
                verb.preposition = parsed.preposition


def _docs(nlp: "Language", texts: Sequence[str], cache: Cache | None) -> Iterable["Doc"]:
    from spacy.tokens import DocBin

    docs = nlp.pipe(texts, batch_size=128)
    if cache is None:
        return docs
    identity = "\n".join([nlp.meta["name"], nlp.meta["version"], *texts])
    key = f"{hashlib.sha256(identity.encode()).hexdigest()}.spacy"
    with TemporaryDirectory() as scratch:
        if not cache.get(key, file := Path(scratch, key)):
            DocBin(CACHED_ATTRIBUTES, docs=docs).to_disk(file)
            cache.put(key, file)
        return DocBin().from_disk(file).get_docs(nlp.vocab)


def _verb(verb: "Token") -> Mention:
    """A verb with a direct object never takes its preposition's, even if the direct one is no common noun."""
    mention = _mention(verb, VERB)
    noun = next((child for child in verb.children if child.dep_ == "dobj"), None)
    if noun is None:
        prepositions = (child for child in verb.rights if child.dep_ == "prep" and child.pos_ == "ADP")
        noun = next((noun for word in prepositions for noun in word.children if noun.dep_ == "pobj"), None)
    if noun is not None and noun.pos_ == "NOUN":
        mention.object = _mention(noun, NOUN)
        if noun.head != verb:
            mention.preposition = noun.head.i
    return mention


def _mention(token: "Token", pos: str) -> Mention:
    return Mention(token.i, sys.intern(token.lemma_.lower()), pos)
