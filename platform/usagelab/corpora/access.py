"""Who may load which corpora, and opening one."""

from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404

import modeling.corpus
from annotation.formats.errors import InputError
from annotation.formats.text import clean_word
from modeling.resources import KNOWN
from usagelab.accounts.models import User
from usagelab.corpora.models import Corpus
from usagelab.runs.models import State
from usagelab.storage import folder_fetch


def corpora_visible(user: User | None) -> QuerySet[Corpus]:
    """One's own uploads and what commands added. None is the command line."""
    corpora = Corpus.objects.select_related("run")
    if user is None or user.is_superuser:
        return corpora
    return corpora.filter(Q(run__created_by=user) | Q(run__created_by=None))


def corpora_ready(user: User | None) -> QuerySet[Corpus]:
    return corpora_visible(user).filter(run__state=State.SUCCEEDED)


def corpus_access(user: User, corpus_id: int) -> Corpus:
    return get_object_or_404(corpora_visible(user), pk=corpus_id)


def corpus_named(user: User | None, name: str) -> Corpus:
    """One that is ready for use."""
    corpus = corpora_visible(user).filter(name=clean_word(name)).first()
    if corpus is None:
        known = ", ".join(corpora_visible(user).values_list("name", flat=True))
        advice = f"There are: {known}." if known else "Add one with: usagelab corpus add."
        if name in KNOWN and KNOWN[name].is_corpus:
            advice = f"Run: usagelab resource download {name}, and then the command that it prints."
        raise InputError(f"There is no corpus named '{name}'. {advice}")
    if not corpus.is_ready:
        raise InputError(f"The corpus '{name}' is not ready: its analysis is {corpus.run.state}.")
    return corpus


def corpus_open(name: str) -> modeling.corpus.Corpus:
    """For a name that has already been checked against the user."""
    return corpus_files(corpus_named(None, name))


def corpus_files(corpus: Corpus) -> modeling.corpus.Corpus:
    return modeling.corpus.Corpus(folder_fetch(corpus.run.prefix))
