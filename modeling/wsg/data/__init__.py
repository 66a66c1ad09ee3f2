"""From a corpus to a dataset of child tokens."""
