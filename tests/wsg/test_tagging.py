import numpy as np
import pytest

from annotation.formats.dataset import Usage
from annotation.formats.errors import InputError
from modeling.corpus import Analysis, Corpus, analyse
from modeling.encoders.encoder import Encoder
from modeling.wsg.data.sentences import Mention, Sentence
from modeling.wsg.data.tagged import read_semcor
from modeling.wsg.data.tagging import FirstSense, NearestSense
from tests.shared_data import real_data

SHORE, FIRM = "bank%1:17:01::", "bank%1:14:00::"


@pytest.fixture(scope="module")
def encoder():
    return Encoder("sentence-transformers/all-MiniLM-L6-v2")


def target(text, lemma, sense=""):
    words = [f"{word} " for word in text.split()]
    mention = Mention(words.index(f"{lemma} "), lemma, "n", sense)
    return Sentence(words, [mention]), mention


def test_context_overrules_the_first_sense(wordnet, encoder):
    known = [
        target("The bank lent him money for a house", "bank", FIRM)[0],
        target("Reeds grew on the muddy bank of the stream", "bank", SHORE)[0],
    ]
    targets = [
        target("Her bank refused the loan and closed her account", "bank"),
        target("He tuned his guitar", "guitar"),
        target("We fished from the grassy bank of the river", "bank"),
        # No known usage has this sense, so it must come from WordNet's own words.
        target("Click the left button of the mouse to move the cursor on the screen", "mouse"),
    ]
    assert FirstSense(wordnet)(targets) == [SHORE, "guitar%1:06:00::", SHORE, "mouse%1:05:00::"]
    assert NearestSense(wordnet, known, encoder)(targets) == [
        FIRM,
        "guitar%1:06:00::",
        SHORE,
        "mouse%1:06:00::",
    ]


def test_usages_that_share_a_sentence_get_their_own_vectors(encoder):
    text = "Unbelievably, the bank sank."
    usages = [Usage("", text, ((0, 12),)), Usage("", "A bank.", ((2, 6),)), Usage("", text, ((18, 22),))]
    alone = np.concatenate([encoder.encode([usage], [3]) for usage in usages])
    np.testing.assert_allclose(encoder.encode(usages, [3]), alone, atol=0.1)
    assert np.abs(alone[0] - alone[2]).max() > 1


def test_the_unified_xml_gets_its_senses_from_the_key_file(tmp_path):
    text, keys = (real_data(f"lexical/ALLamended.{ending}") for ending in ("data.xml", "gold.key.txt"))
    analyse([text, keys], tmp_path, Analysis("en"))
    senses = [token.senses for passage in Corpus(tmp_path).sense_tagged() for token in passage.tokens]
    assert sorted(filter(None, senses)) == sorted(
        tuple(line.split()[1:]) for line in keys.read_text().splitlines()
    )


def test_semcor_without_its_keys_is_refused(wordnet):
    with pytest.raises(InputError, match="with its key file"):
        read_semcor(real_data("lexical/ALLamended.data.xml"), wordnet)
