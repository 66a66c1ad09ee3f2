"""From a dataset to trained models and their MRR. Needs no database, spaCy or WordNet."""
