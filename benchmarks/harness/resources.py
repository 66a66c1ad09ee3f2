"""WordNet and spaCy's pipelines, found as the tests find them."""

import os
from pathlib import Path

from annotation.formats.errors import InputError
from modeling.resources import KNOWN


def find(name: str) -> str:
    known = KNOWN[name]
    variable = "USAGELAB_TEST_SPACY" if known.is_pipeline else f"USAGELAB_TEST_{name.upper()}"
    if location := known.inside(Path(os.environ[variable])) if variable in os.environ else known.installed():
        return str(location)
    raise InputError(f"This needs {known.title}. Install it, or name its folder in {variable}.")
