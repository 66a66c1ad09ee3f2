"""usagelab backup and restore."""

from pathlib import Path

import click

from annotation.formats.errors import InputError
from annotation.studies.models import Judgment, Study
from usagelab.backups.restoring import backup_restore
from usagelab.backups.writing import backup_write
from usagelab.cli.terminal import busy
from usagelab.runs.models import Run


@click.command("backup")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace FILE, once the new backup is whole.")
def backup(file: Path, overwrite: bool) -> None:
    """Write the database and all stored files to FILE, a zip. People can go on annotating."""
    if file.exists() and not overwrite:
        raise InputError(f"{file} exists. Choose another name, or pass --overwrite.")
    file.parent.mkdir(parents=True, exist_ok=True)
    with busy(f"Writing {file}"):
        warnings = backup_write(file)
    click.echo(f"Wrote {file}, {file.stat().st_size / 1e6:,.1f} MB.")
    for warning in warnings:
        click.echo(f"Note: {warning}", err=True)


@click.command("restore")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def restore(file: Path) -> None:
    """Fill an empty installation from the backup FILE, whichever database and storage either has."""
    with busy(f"Restoring {file}"):
        manifest = backup_restore(file)
    click.echo(
        f"Restored the backup of {manifest.taken_at:%Y-%m-%d %H:%M} UTC. Studies: {Study.objects.count():,}, "
        f"judgments: {Judgment.objects.count():,}, runs: {Run.objects.count():,}."
    )
