"""The platform: accounts, corpora, runs and the admin panel around the two libraries."""
