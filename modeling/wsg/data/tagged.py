"""The sentences of a sense-tagged corpus, such as SemCor."""

from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.formats.errors import InputError
from modeling.corpus import Analysis, Corpus, analyse
from modeling.corpus.passage import Passage
from modeling.wsg.data.sentences import VERB, Mention, Sentence
from modeling.wsg.data.wordnet import WordNet, key_lemma, key_pos


def read_semcor(path: Path, wordnet: WordNet) -> list[Sentence]:
    with TemporaryDirectory() as scratch:
        analyse([path], Path(scratch), Analysis("en", "own"))
        if sentences := tagged_sentences(Corpus(Path(scratch)), wordnet):
            return sentences
    raise InputError(
        f"{path} holds no word with a WordNet sense key. Give SemCor, with its key file if it has one."
    )


def tagged_sentences(corpus: Corpus, wordnet: WordNet) -> list[Sentence]:
    """Each distinct sentence once. Of several senses for one word, the first that WordNet knows is taken."""
    passages = {passage.text: passage for passage in corpus.sense_tagged()}
    return [tagged_sentence(passage, wordnet) for passage in passages.values()]


def tagged_sentence(passage: Passage, wordnet: WordNet) -> Sentence:
    tokens = passage.tokens or []
    ends = [token.span[0] for token in tokens[1:]] + [len(passage.text)]
    sentence = Sentence(
        [passage.text[token.span[0] : end] for token, end in zip(tokens, ends, strict=True)], []
    )
    for position, token in enumerate(tokens):
        if sense := next((sense for sense in token.senses if sense in wordnet), None):
            sentence.mentions.append(Mention(position, key_lemma(sense), key_pos(sense), sense))
        elif token.tag == "VERB":
            sentence.mentions.append(Mention(position, token.lemma.lower(), VERB))
    return sentence
