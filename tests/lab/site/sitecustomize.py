"""On PYTHONPATH, this loads tests/lab/scripted.py into every usagelab process, which has no hook for that."""

import django

setup = django.setup


def setup_with_script(*arguments, **options):
    setup(*arguments, **options)
    import tests.lab.scripted  # noqa: F401


django.setup = setup_with_script
