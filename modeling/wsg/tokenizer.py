"""A lower-casing WordPiece tokenizer whose vocabulary ends in the child tokens."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from tokenizers import AddedToken, Tokenizer
from tokenizers.models import WordPiece
from tokenizers.normalizers import BertNormalizer
from tokenizers.pre_tokenizers import BertPreTokenizer
from tokenizers.trainers import WordPieceTrainer
from transformers import BertTokenizer

from modeling.wsg.dataset import HIDDEN, SPECIAL_TOKENS

# A script such as Chinese needs more letters than these to cover that share of its text.
LETTERS, COVERAGE = 200, 0.999


def learn_subwords(counts: Counter[str], size: int) -> list[str]:
    """About `size` subwords, special tokens first, from how often each word occurs."""
    learner = Tokenizer(WordPiece())
    learner.normalizer, learner.pre_tokenizer = BertNormalizer(), BertPreTokenizer()
    letters: Counter[str] = Counter()
    for word, count in counts.items():
        for letter in learner.normalizer.normalize_str(word).replace(" ", ""):
            letters[letter] += count
    shares = np.cumsum([count for _, count in letters.most_common()]) / letters.total()
    needed = min(int(np.searchsorted(shares, COVERAGE)) + 1, size // 3)
    alphabet = sorted(letter for letter, _ in letters.most_common(max(LETTERS, needed)))
    # The trainer numbers continuing letters in hash order and breaks ties by number. Listing them
    # beforehand makes the vocabulary the same every time.
    trainer = WordPieceTrainer(
        vocab_size=size,
        special_tokens=[*SPECIAL_TOKENS, *(f"##{letter}" for letter in alphabet)],
        initial_alphabet=alphabet,
        limit_alphabet=len(alphabet),
        show_progress=False,
    )
    learner.train_from_iterator((f"{word} " * count for word, count in counts.items()), trainer)
    vocabulary = learner.get_vocab()
    return sorted(vocabulary, key=vocabulary.__getitem__)


def make_tokenizer(subwords: Sequence[str], children: Sequence[str] = ()) -> BertTokenizer:
    tokenizer = BertTokenizer(vocab={token: number for number, token in enumerate([*subwords, *children])})
    tokenizer.add_tokens([AddedToken(word, normalized=False) for word in [SPECIAL_TOKENS[HIDDEN], *children]])
    return tokenizer
