"""A dataset as JSON Lines: one object for each usage, pair and judgment, with every text exact."""

from collections.abc import Iterator, Mapping

from pydantic_core import to_json

from annotation.formats.dataset import Dataset


def write_json_lines(dataset: Dataset, about: Mapping[str, object] | None = None) -> bytes:
    """`about` becomes the first line."""
    lines = [to_json({"type": "about", **about})] if about else []
    return b"\n".join([*lines, *map(to_json, _objects(dataset)), b""])


def _objects(dataset: Dataset) -> Iterator[dict[str, object]]:
    if gold := dataset.word_scores:
        for lemma, score in gold.scores.items():
            yield {
                "type": "score",
                "lemma": lemma,
                "score": score,
                "high_means_change": gold.high_means_change,
            }
    for word in dataset.words:
        for usage in word.usages:
            yield {
                "type": "usage",
                "lemma": word.lemma,
                "identifier": usage.identifier,
                "grouping": usage.grouping,
                "context": usage.context,
                "spans": usage.spans,
                "cluster": word.clusters.get(usage.identifier),
                "columns": usage.columns,
            }
        for pair in word.pairs:
            sides = {"identifier1": pair.first, "identifier2": pair.second}
            yield {"type": "pair", "lemma": word.lemma, **sides, "columns": pair.columns}
        for judgment in word.judgments:
            yield {
                "type": "judgment",
                "lemma": word.lemma,
                "identifier1": judgment.first,
                "identifier2": judgment.second,
                "annotator": judgment.annotator,
                "judgment": judgment.value,
                "comment": judgment.comment,
                "columns": judgment.columns,
            }
