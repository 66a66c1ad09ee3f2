"""usagelab resource."""

import shlex
from pathlib import Path

import click

from modeling.resources import KNOWN
from usagelab.cli.terminal import busy
from usagelab.corpora.models import Resource
from usagelab.corpora.resources import resource_add, resource_download


@click.group("resource")
def resource() -> None:
    """Name a model or other files for runs to use. Forms in the admin panel take names, never paths."""


@resource.command("add")
@click.argument("name")
@click.argument("path", type=click.Path(exists=True, resolve_path=True, path_type=Path))
@click.option("--copy", is_flag=True, help="Store a copy, which backups hold. With S3, one is always stored.")
def add(name: str, path: Path, copy: bool) -> None:
    """Let runs load the file or folder PATH as NAME."""
    with busy(f"Adding {path}"):
        added = resource_add(name, path, copy)
    _announce(added)


@resource.command("download")
@click.argument("name", type=click.Choice(list(KNOWN)))
def download(name: str) -> None:
    """Fetch a public resource into the file storage, under its own licence."""
    with busy(f"Downloading {KNOWN[name].url}"):
        added = resource_download(name)
    _announce(added)


def _announce(added: Resource) -> None:
    click.echo(f"{added} is now {added.path}.")
    if added.name in KNOWN and KNOWN[added.name].is_corpus:
        click.echo(
            f"To use it as a corpus: usagelab corpus add {added} {shlex.quote(added.path)} --language en"
        )


@resource.command("list")
def show() -> None:
    """Print each resource's name and path, and which public ones are missing."""
    packaged = {name: known.installed() or "missing" for name, known in KNOWN.items()}
    for name, source in (packaged | dict(Resource.objects.values_list("name", "source"))).items():
        click.echo(f"{name}\t{source}")
