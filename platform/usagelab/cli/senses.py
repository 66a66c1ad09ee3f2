"""usagelab cluster and adapt."""

import click

from annotation.studies.golds import senses_choose
from annotation.studies.rounds import adaptive_set, pairs_connect
from usagelab.cli.studies import study_named
from usagelab.cli.terminal import counting


@click.command("cluster")
@click.argument("name")
@click.option("--imported", is_flag=True, help="Go back to the senses that were imported with the study.")
@click.option("--connect", is_flag=True, help="Add the pairs that would connect words that are too sparse.")
def cluster(name: str, imported: bool, connect: bool) -> None:
    """Cluster every word of the study NAME, and freeze a gold. Later golds are clustered too."""
    study = study_named(name)
    with counting(f"Clustering {study}") as count:
        gold = senses_choose(study, not imported, counting=count)
    summary = gold.summary
    for lemma in summary.lemmas:
        if fit := summary.senses.get(lemma):
            bound = "imported" if fit.bound is None else f"the least is {fit.bound:g} or more"
            quality = "optimal" if fit.is_optimal else bound
            click.echo(f"{lemma}: senses {len(fit.sizes)}, loss {fit.loss:g}, {quality}")
        else:
            click.echo(f"{lemma}: no senses; {summary.without_senses[lemma]}")
    proved = "" if imported else f", {summary.proved} proved optimal"
    share = f"{len(summary.senses)} of {len(summary.lemmas)} words"
    click.echo(f"Gold version {gold.version}: {share} have senses{proved}.")
    if connect:
        click.echo(f"Added {pairs_connect(study):,} pairs to judge.")
    elif summary.without_senses and not imported:
        click.echo("Note: --connect adds the pairs that the others need.")


@click.command("adapt")
@click.argument("name")
@click.option("--budget", type=int, help="The most judgments for each word, with those it has.")
@click.option("--off", is_flag=True, help="Go back to the fixed list of pairs.")
def adapt(name: str, budget: int | None, off: bool) -> None:
    """Ask, round by round, about the pairs that most settle the senses in the study NAME."""
    if off == (budget is not None):
        raise click.UsageError("Give either --budget or --off.")
    study = study_named(name)
    adaptive_set(study, budget)
    click.echo(f"{study} has {study.slots.filter(judgment=None).count():,} judgments to make now.")
