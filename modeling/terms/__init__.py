"""Term extraction by contrast with a general corpus, corrected for meaning shift."""
