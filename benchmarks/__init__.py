"""`python -m benchmarks NAME [--json]` runs `benchmarks/NAME.py`, whose `run()` yields `Case`s."""
