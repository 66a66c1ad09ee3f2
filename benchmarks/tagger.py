"""The contextual sense tagger against WordNet's first sense: F1 on ALLamended, used for nothing else."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.harness.case import Case
from benchmarks.harness.corpora import data
from benchmarks.harness.resources import find
from modeling.corpus import Analysis, Corpus, analyse
from modeling.encoders.encoder import Encoder
from modeling.wsg.data.sentences import NOUN, VERB
from modeling.wsg.data.tagged import read_semcor, tagged_sentence
from modeling.wsg.data.tagging import FirstSense, NearestSense
from modeling.wsg.data.wordnet import WordNet
from modeling.wsg.settings import DataSettings


def run() -> Iterator[Case]:
    wordnet = WordNet(Path(find("wordnet")))
    with TemporaryDirectory() as scratch:
        files = [data(f"lexical/ALLamended.{ending}") for ending in ("data.xml", "gold.key.txt")]
        analyse(files, Path(scratch), Analysis("en", "own"))
        passages = Corpus(Path(scratch)).sense_tagged()
    targets, answers = [], []
    for passage in passages:
        sentence = tagged_sentence(passage, wordnet)
        for mention in sentence.mentions:
            if mention.sense:
                mention.sense = ""
                targets.append((sentence, mention))
                answers.append(passage.tokens[mention.position].senses)
    instances = sum(bool(token.senses) for passage in passages for token in passage.tokens)
    print(f"{len(targets)} of {instances} instances have a sense that WordNet 3.0 knows")

    encoder = Encoder(os.environ.get("USAGELAB_BENCHMARK_ENCODER", DataSettings.encoder))
    taggers = (
        NearestSense(wordnet, read_semcor(data("corpora/semcor"), wordnet), encoder),
        FirstSense(wordnet),
    )
    # Each tagger answers every time, so precision, recall and F1 are one number.
    right = np.array(
        [[key in keys for key, keys in zip(tag(targets), answers, strict=True)] for tag in taggers]
    )
    yield Case("F1, all words", *(100 * right.sum(1) / instances).tolist())
    for name, pos in [("nouns", NOUN), ("verbs", VERB)]:
        chosen = [mention.pos == pos for _, mention in targets]
        yield Case(f"F1, {name}", *(100 * right[:, chosen].mean(1)).tolist())
