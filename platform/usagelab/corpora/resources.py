"""Registering, downloading and finding named resources."""

from pathlib import Path

from django.conf import settings

from annotation.formats.errors import InputError
from annotation.studies.importing import check_name
from modeling.resources import KNOWN
from usagelab.corpora.models import Resource


def resource_add(name: str, path: Path) -> Resource:
    """For a known name, `path` may be any folder above the resource."""
    location = KNOWN[name].inside(path) if name in KNOWN else path
    return Resource.objects.update_or_create(name=check_name(name), defaults={"path": str(location)})[0]


def resource_download(name: str) -> Resource:
    return resource_add(name, KNOWN[name].download(Path(settings.HOME, "resources", name)))


def resource_find(name: str) -> str | None:
    """What to load for a known name: what was registered, or else what a package installed."""
    registered = Resource.objects.filter(name=name).first()
    return registered.path if registered else KNOWN[name].installed()


def resource_require(name: str) -> str:
    if location := resource_find(name):
        return location
    raise InputError(
        f"This needs {KNOWN[name].title}. Run: usagelab resource download {name}. "
        f"If you have it already: usagelab resource add {name} PATH"
    )
