"""A trained run held against annotators' judgments."""
