"""Made-up words whose senses are given by a cue in their context, with scripted ratings."""

import random
from itertools import combinations

from annotation.formats.dataset import Dataset, Judgment, Pair, Usage, Word

NOUNS = ["plane", "mouse", "head", "tree", "glass", "cone", "barn", "hat", "oak", "firm", "cat", "pet"]
LEMMAS = [*NOUNS, "ate", "click", "took", "shook", "fell", "said", "bloom", "landed", "sleeps", "ached"]
CUES = ["old", "flat"]
FILLERS = ["the", "a", "in", "of", "my", "his", "her", "they", "he", "on"]


def planted(lemmas=LEMMAS, seed=0, usages=10):
    """The later a word is in the list, the more of its second grouping has the second sense."""
    rng, words = random.Random(seed), []
    for number, lemma in enumerate(lemmas):
        changed = round(usages / 2 * number / max(len(lemmas) - 1, 1))
        word, senses = Word(lemma), {}
        for at in range(usages):
            sense = senses[f"{lemma}-{at}"] = at >= usages - changed
            before = " ".join([*rng.choices(FILLERS, k=rng.randint(0, 3)), CUES[sense], ""])
            context = " ".join([before + lemma, *rng.choices(FILLERS, k=2)])
            span = (len(before), len(before + lemma))
            word.usages.append(Usage(f"{lemma}-{at}", context, (span,), "12"[2 * at >= usages]))
        for ends in combinations(senses, 2):
            word.pairs.append(Pair(*ends))
            for annotator in ("scripted-a", "scripted-b"):
                values = (4, 4, 4, 3) if senses[ends[0]] == senses[ends[1]] else (1, 1, 1, 2)
                word.judgments.append(Judgment(*ends, annotator, rng.choice(values)))
        words.append(word)
    return Dataset(words, ["scripted-a", "scripted-b"])
