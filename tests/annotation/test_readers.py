"""Each form that a dataset comes in. The sentences are model-written; the layouts are each tool's."""

import csv
import json

import pytest

from annotation.formats.reading import read_dataset
from tests.shared_data import real_data


def highlighted(dataset):
    return [
        usage.context[start:end]
        for word in dataset.words
        for usage in word.usages
        for start, end in usage.spans
    ]


@pytest.mark.parametrize("language", ["english", "chinese", "russian"])
def test_comedi_is_read_as_a_csv_reader_reads_it(language):
    folder = real_data(f"gold/comedi/dev/{language}")
    dataset = read_dataset(folder)

    def rows(name):
        with (folder / name).open(newline="", encoding="utf-8") as file:
            return list(csv.DictReader(file, delimiter="\t"))

    assert {
        u.identifier: (u.context, "{}:{}".format(*u.spans[0])) for w in dataset.words for u in w.usages
    } == {row["identifier"]: (row["context"], row["indices_target_token"]) for row in rows("uses.tsv")}
    assert sorted(
        (j.first, j.second, j.annotator, j.value) for w in dataset.words for j in w.judgments
    ) == sorted(
        (row["identifier1"], row["identifier2"], f"position{at}", value)
        for row in rows("labels.tsv")
        for at, value in enumerate(json.loads(row["judgments"]), 1)
    )
    assert "position" in dataset.notes[0]


def test_wic_has_one_annotator_and_either_file_stands_for_both():
    folder = real_data("gold/wic")
    dataset = read_dataset(folder / "dev.data.txt")
    assert dataset == read_dataset(folder / "dev.gold.txt")
    values = [judgment.value for word in dataset.words for judgment in word.judgments]
    assert (values.count(4), values.count(1), dataset.annotators) == (319, 319, ["wic"])
    assert highlighted(dataset)[:2] == ["board", "boards"]
    assert dataset.words[0].judgments[0].value == 1
    assert "as 4" in dataset.notes[0]
