"""usagelab resource."""

from pathlib import Path

import click

from annotation.studies.importing import check_name
from usagelab.corpora.models import Resource


@click.group("resource")
def resource() -> None:
    """Name a model or other files for runs to use. Forms in the admin panel take names, never paths."""


@resource.command("add")
@click.argument("name")
@click.argument("path", type=click.Path(exists=True, resolve_path=True, path_type=Path))
def add(name: str, path: Path) -> None:
    """Let runs load the file or folder PATH as NAME. It is not copied."""
    Resource.objects.update_or_create(name=check_name(name), defaults={"path": str(path)})
    click.echo(f"{name} is now {path}.")


@resource.command("list")
def show() -> None:
    """Print each resource's name and path."""
    for each in Resource.objects.all():
        click.echo(f"{each.name}\t{each.path}")
