"""Uploading, listing and deleting corpora."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from usagelab.console.responses import Request, errors_as_messages, query_number
from usagelab.console.settings_form import SettingsForm
from usagelab.corpora.access import corpora_ready, corpora_visible, corpus_access
from usagelab.corpora.concordance import concordances
from usagelab.corpora.services import corpus_create, corpus_delete
from usagelab.runs.kinds.corpus import CorpusSettings
from usagelab.runs.services import run_enqueue

LINES = 12


def corpus_list(request: Request) -> HttpResponse:
    return render(request, "console/corpora.html", {"corpora": corpora_visible(request.user)})


def concordance(request: Request) -> HttpResponse:
    corpora = list(corpora_ready(request.user))
    chosen = [corpus for corpus in corpora if corpus.name in request.GET.getlist("corpus")] or corpora
    word, seed = request.GET.get("word", "").replace("\0", "").strip(), query_number(request, "seed") or 0
    found = concordances(word, chosen, LINES, seed) if word else []
    context = {"corpora": corpora, "chosen": chosen, "word": word, "seed": seed, "found": found}
    return render(request, "console/concordance.html", context)


def corpus_add(request: Request) -> HttpResponse:
    form = SettingsForm(CorpusSettings, request.user, request.POST or None, request.FILES or None)
    form.fields["name"] = forms.CharField(max_length=100)
    form.order_fields(["files", "name"])
    if form.is_valid():
        with form.submitted() as values:
            corpus = corpus_create(form.cleaned_data["name"], values, request.user)
            run_enqueue(corpus.run)
            return redirect("console:run", corpus.run_id)
    return render(request, "console/corpus_add.html", {"form": form})


@require_POST
def delete(request: Request, corpus_id: int) -> HttpResponse:
    corpus = corpus_access(request.user, corpus_id)
    if not request.user.is_superuser and corpus.run.created_by_id != request.user.pk:
        raise PermissionDenied
    with errors_as_messages(request):
        corpus_delete(corpus)
        messages.success(request, f"The corpus {corpus} is deleted.")
    return redirect("console:corpora")
