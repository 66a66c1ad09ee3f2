"""Meaning shift between two corpora. Importing this loads neither gensim nor torch."""
