"""Backups. One is a zip of a home folder with a SQLite database, wherever the data came from."""
