"""Stored corpora, and the named resources that runs may load."""
