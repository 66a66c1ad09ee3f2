"""What the `python -m modeling...` commands share."""

import argparse
import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import partial
from typing import Any, get_args

from annotation.formats.errors import InputError
from modeling.progress import Progress

log = logging.getLogger(__name__)


def add_settings(parser: argparse.ArgumentParser, settings: type) -> None:
    """An option for each field."""
    group = parser.add_argument_group("settings")
    for field in fields(settings):
        kind: Any = field.type
        add = partial(group.add_argument, "--" + field.name.replace("_", "-"), help=field.metadata["meaning"])
        if kind is bool:
            add(action=argparse.BooleanOptionalAction)
        elif get_args(kind):
            add(choices=get_args(kind))
        else:
            add(type=kind, metavar=kind.__name__.upper())


def given(arguments: argparse.Namespace, settings: type) -> dict[str, Any]:
    values = {field.name: getattr(arguments, field.name) for field in fields(settings)}
    return {name: value for name, value in values.items() if value is not None}


@contextmanager
def terminal() -> Iterator[Progress]:
    """Log to standard error, with progress every twentieth, and end bad input with its message."""
    logging.basicConfig(format="%(asctime)s  %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("modeling").setLevel(logging.INFO)
    shown = -1

    def progress(share: float, stage: str) -> None:
        nonlocal shown
        if shown != (shown := int(share * 20)):
            log.info("%3.0f%%  %s", 100 * share, stage)

    try:
        yield progress
    except (InputError, OSError) as error:
        sys.exit(str(error))
