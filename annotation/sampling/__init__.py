"""Which usages and pairs to ask about."""
