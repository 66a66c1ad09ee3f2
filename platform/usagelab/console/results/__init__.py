"""The page of findings for each kind of run that has one."""

from usagelab.console.results.page import ResultPage

RESULTS: dict[str, ResultPage] = {}
