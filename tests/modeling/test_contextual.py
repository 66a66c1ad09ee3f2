import numpy as np
import pytest
import torch
from scipy.spatial.distance import cdist, cosine
from scipy.stats import zscore
from transformers import AutoModel, AutoTokenizer

from annotation.formats.dataset import Usage
from annotation.formats.errors import InputError
from modeling.encoders.encoder import Encoder
from modeling.encoders.windows import windows
from modeling.shift.contextual import contextual_shift
from tests import samples
from tests.shared_data import unavailable


def usage(marked):
    pieces = marked.split("*")
    cuts = np.cumsum([len(piece) for piece in pieces]).tolist()
    return Usage("id", "".join(pieces), tuple(zip(cuts[:-1:2], cuts[1::2], strict=True)))


@pytest.fixture(scope="module", params=["wordpiece", "sentencepiece"])
def tokenizer(request, tiny_encoder):
    try:
        return AutoTokenizer.from_pretrained(
            tiny_encoder if request.param == "wordpiece" else "FacebookAI/xlm-roberta-base"
        )
    except OSError:
        unavailable("needs the Hugging Face hub for a tokenizer")


@pytest.mark.parametrize(
    ("marked", "before", "target"),
    [
        ("the cat " * 2500 + "ate a *mouse*", "a", "mouse"),
        ("the cat " * 100 + "old *trees* " + "in the barn " * 100, "old", "trees"),
        ("a tree and the *tree* and my tree", "the", "tree"),
        ("👩‍🚀😀 our *plane* 🛬", "our", "plane"),
        ("he *took* the hat *off*", "he", "took off"),
        ("<s> [SEP] my *head*", "my", "head"),
    ],
    ids=["at the end", "in the middle", "repeated", "emoji", "two spans", "special tokens"],
)
def test_the_window_holds_the_target(tokenizer, marked, before, target):
    (window,) = windows(tokenizer, [usage(marked)], 32)
    assert len(window.tokens) == 32 if len(marked) > 100 else len(window.tokens) < 32
    assert tokenizer.decode([window.tokens[at] for at in window.target]) == target
    assert tokenizer.decode(window.tokens[window.target[0] - 1]) == before
    assert (window.tokens[0], window.tokens.count(tokenizer.sep_token_id)) == (tokenizer.cls_token_id, 1)


def test_an_empty_span_is_an_error(tokenizer):
    with pytest.raises(InputError, match="usage id holds no text"):
        windows(tokenizer, [usage("a* *tree")], 32)


def test_vectors_equal_those_of_one_sentence_at_a_time(tiny_encoder):
    marked = ["a *tree*", "the cat ate a *mouse* in the barn", "my *head* ached"]
    encoder = Encoder(str(tiny_encoder))
    encoder.dtype = torch.float32
    vectors = encoder.encode([usage(text) for text in marked], [-2])[:, 0]
    model = AutoModel.from_pretrained(tiny_encoder)
    for text, vector in zip(marked, vectors, strict=True):
        tokens = encoder.tokenizer(text.replace("*", ""), return_tensors="pt")
        states = model(**tokens, output_hidden_states=True).hidden_states
        assert vector == pytest.approx(states[2][0, tokens.char_to_token(text.index("*"))].detach(), abs=1e-4)
    with pytest.raises(InputError, match="no layer 4"):
        encoder.encode([usage(marked[0])], [4])


def test_scores_by_their_definitions():
    words = samples.dataset().words
    words[3].usages = words[3].usages[:2]
    vectors = np.random.default_rng(0).normal(3, [1, 50, 2, 1], (12, 4))
    apd = contextual_shift(words, ("era-1850", "era-1990"), lambda usages: vectors)
    scaled = zscore(vectors)
    assert apd.scores["mouse"] == pytest.approx(cdist(scaled[4:6], scaled[6:8], "cosine").mean())
    assert apd.unscored == {"tree": "no usage in grouping era-1990"}
    prt = contextual_shift(words, ("era-1850", "era-1990"), lambda usages: vectors, "prt", standardise=False)
    unit = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert prt.scores["plane"] == pytest.approx(cosine(unit[:2].mean(0), unit[2:4].mean(0)))
