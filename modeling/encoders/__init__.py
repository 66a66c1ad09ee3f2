"""Vectors for words in context, from Hugging Face encoders."""
