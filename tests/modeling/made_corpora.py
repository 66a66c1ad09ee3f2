"""Small corpora for tests. All of their text is model-written or random."""

import tempfile
from pathlib import Path

import numpy as np

from modeling.corpus import Analysis, Corpus, analyse

TOPICS, TOPIC_WORDS = 10, 12


def corpus_of(folder, content, language="en", analyser="simplemma", name="text.txt", **analysis):
    """Analyse one file's text or bytes in a fresh place under the folder."""
    place = Path(tempfile.mkdtemp(dir=folder))
    (place / name).write_bytes(content.encode() if isinstance(content, str) else content)
    analyse([place / name], place / "stored", Analysis(language, analyser, **analysis))
    return Corpus(place / "stored")


def marked(occurrence):
    return [occurrence.context[start:end] for start, end in occurrence.spans]


def trained_sentences(corpus):
    text = corpus.training_text()
    return [
        " ".join(text.lemmas[word] for word in words) for words in np.split(text.words, text.starts[1:-1])
    ]


def topic_lines(seed, sentences, guests):
    """Each sentence keeps to one topic, with words such as t3w0 and t3w1. `guests` adds words to topics."""
    random = np.random.default_rng(seed)
    topics = [[f"t{topic}w{word}" for word in range(TOPIC_WORDS)] for topic in range(TOPICS)]
    for word, topic in guests.items():
        topics[topic].append(word)
    return [" ".join(random.choice(topics[topic], 7)) for topic in random.integers(TOPICS, size=sentences)]
