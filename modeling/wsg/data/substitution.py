"""Put child tokens in place of their parents, hold out the queries, and turn the text into token ids."""

import hashlib
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import chain

import numpy as np

from modeling.wsg.data.partition import Occurrence, Spawned
from modeling.wsg.data.sentences import WIKITEXT_UNKNOWN, Sentence
from modeling.wsg.dataset import SPECIAL_TOKENS, UNKNOWN, Dataset, Example
from modeling.wsg.hiding import HIDDEN_WORD, Forms
from modeling.wsg.settings import DataSettings
from modeling.wsg.tokenizer import learn_subwords, make_tokenizer

UNKNOWN_WORD = SPECIAL_TOKENS[UNKNOWN]


def substitute(
    sentences: Sequence[Sentence],
    spawned: Sequence[Spawned],
    inflect: Callable[[str], set[str]],
    settings: DataSettings,
    background: Iterable[int] = (),
) -> tuple[Dataset, list[Example]]:
    """The dataset keeps the sentences that hold a child token, and those whose numbers are `background`."""
    # Sentence number to word position to child number.
    children: dict[int, dict[int, int]] = defaultdict(dict)
    for child, each in enumerate(spawned):
        for number, verb in chain(*each.occurrences.values()):
            children[number][verb.position] = child
    forms = {each.child.verb: sorted(inflect(each.child.verb)) for each in spawned}
    hider = _Hider(forms, settings.keep_homographs)
    kept = sorted({*children, *background})
    texts = {number: hider.words(sentences[number], children[number]) for number in kept}

    sampled = _sample(spawned, settings)
    held_out = _hold_out(texts, {occurrence.sentence for _, _, occurrence in sampled}, settings)

    counts = Counter(word for number, words in texts.items() if number not in held_out for word in words)
    pieces = Counter[str]()
    for word, count in counts.items():
        pieces[word.replace(HIDDEN_WORD, " ").replace(UNKNOWN_WORD, " ")] += count
    subwords = learn_subwords(pieces, settings.vocabulary)
    tokenizer = make_tokenizer(subwords).backend_tokenizer
    encode = cache(lambda word: tokenizer.encode(word, add_special_tokens=False).ids)

    tokens, starts, places = array("i"), [0], {}
    for number, words in texts.items():
        for position, word in enumerate(words):
            if position in children[number]:
                places[number, position] = len(tokens)
                tokens.append(len(subwords) + children[number][position])
            else:
                tokens.extend(encode(word))
        starts.append(len(tokens))

    dataset = Dataset(
        settings,
        subwords,
        [each.child for each in spawned],
        np.array(tokens, np.min_scalar_type(len(subwords) + len(spawned))),
        np.array(starts),
        np.array([number in held_out for number in texts]),
        np.array([places[number, verb.position] for _, _, (number, verb) in sampled]),
        forms=forms,
    )
    examples = [
        Example(
            child,
            sense,
            number in held_out,
            verb.object.lemma if verb.object else "",
            *sentences[number].span(verb.position),
            sentences[number].text,
        )
        for child, sense, (number, verb) in sampled
    ]
    return dataset, examples


class _Hider:
    """Takes every trace of the parent verbs out of a sentence."""

    def __init__(self, forms: dict[str, list[str]], keep_homographs: bool) -> None:
        self.verbs, hidden = forms.keys(), Forms(chain(*forms.values()))
        self.hide_forms = cache(lambda word: hidden.hide(_lowered(word)))
        self.plain = cache(_lowered) if keep_homographs else self.hide_forms

    def words(self, sentence: Sentence, children: dict[int, int]) -> list[str]:
        """A word for each of the sentence's; a preposition that a child token absorbs is empty."""
        words = list(map(self.plain, sentence.words))
        for verb in sentence.verbs:
            is_parent = verb.head in self.verbs
            words[verb.position] = (
                HIDDEN_WORD if is_parent else self.hide_forms(sentence.words[verb.position])
            )
            if verb.position in children and verb.preposition is not None:
                words[verb.preposition] = ""
        return words


def _lowered(word: str) -> str:
    return UNKNOWN_WORD if word.strip() == WIKITEXT_UNKNOWN else word.strip().lower()


def _sample(spawned: Sequence[Spawned], settings: DataSettings) -> list[tuple[int, str, Occurrence]]:
    """(child, sense, occurrence): up to `max_usages` for each sense, in random order within each child."""
    random = np.random.default_rng([settings.seed, 2])
    sampled = []
    for child, each in enumerate(spawned):
        usages = [
            (child, sense, occurrences[index])
            for sense, occurrences in each.occurrences.items()
            for index in random.permutation(len(occurrences))[: settings.max_usages]
        ]
        sampled += [usages[index] for index in random.permutation(len(usages))]
    return sampled


def _hold_out(texts: dict[int, list[str]], with_usage: set[int], settings: DataSettings) -> set[int]:
    """Chosen by a hash of the text, so that sentences which differ only in their parent verbs go together."""
    hashes = {
        number: int.from_bytes(hashlib.sha256(f"{settings.seed}:{''.join(words)}".encode()).digest()[:8])
        for number, words in texts.items()
    }
    chosen = {hashes[number] for number in with_usage if hashes[number] < settings.query_share * 2**64}
    return {number for number in texts if hashes[number] in chosen}
