"""Prepare a dataset for word sense generation from English text, with no database."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from tempfile import TemporaryDirectory

from annotation.formats.errors import InputError
from modeling.cache import FolderCache
from modeling.corpus import Analysis, Corpus, analyse
from modeling.progress import part
from modeling.resources import KNOWN
from modeling.training.command_line import add_settings, given, terminal
from modeling.wsg.needs import locate
from modeling.wsg.settings import DataSettings

OPTIONS = {"wordnet": "wordnet", "en_core_web_sm": "pipeline", "semcor": "semcor"}


def main() -> None:
    parser = argparse.ArgumentParser("python -m modeling.wsg.prepare", description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+", help="files or folders of raw or sense-tagged text")
    parser.add_argument("--out", type=Path, required=True, help="the folder to write")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the parses for the next dataset")
    for name, option in OPTIONS.items():
        parser.add_argument(f"--{option}", type=Path, metavar="PATH", help=KNOWN[name].title)
    add_settings(parser, DataSettings)
    arguments = parser.parse_args()

    def find(name: str) -> str:
        known, path = KNOWN[name], getattr(arguments, OPTIONS[name])
        if location := known.inside(path) if path else known.installed():
            return str(location)
        raise InputError(
            f"This needs {known.title}. Get it from {known.url} and give --{OPTIONS[name]} PATH."
        )

    with terminal() as progress, TemporaryDirectory() as scratch:
        settings = DataSettings(**given(arguments, DataSettings))
        analyse(arguments.corpus, Path(scratch), Analysis("en"), part(progress, 0, 0.05))
        corpus = Corpus(Path(scratch))
        locations = locate(corpus, settings, find)
        from modeling.wsg.data.preparation import prepare

        cache = FolderCache(arguments.cache) if arguments.cache else None
        dataset = prepare(corpus, settings, locations, arguments.out, part(progress, 0.05, 1), cache)
        print(json.dumps(asdict(dataset.summary()), indent=1))


if __name__ == "__main__":
    main()
