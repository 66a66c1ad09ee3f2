"""Holding predictions against a gold."""
