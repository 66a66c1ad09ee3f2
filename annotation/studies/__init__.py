"""The Django app that collects judgments and freezes them into golds."""
