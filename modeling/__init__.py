"""Models of meaning shift and their evaluation. Nothing here needs Django or Celery."""
