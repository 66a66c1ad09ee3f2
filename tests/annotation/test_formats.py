import unicodedata
import zipfile

import pytest

from annotation.formats import limits, tree
from annotation.formats.dataset import Judgment, Usage
from annotation.formats.errors import InputError
from annotation.formats.reading import read_dataset
from annotation.formats.term_list import read_term_list
from annotation.formats.word_tables import read_word_counts, read_word_scores
from annotation.formats.wug_writer import write_wug
from tests.annotation import saving
from tests.annotation.saving import plain, read

USES = [
    ["lemma", "grouping", "identifier", "context", "indexes_target_token", "Source"],
    ["Öl", "1", "007", '"Mehr Öl", rief sie; dann ging sie', "6:8", "NA"],
    ["Öl", "2", "null", "Öl, Essig und Salz", "0:2", ""],
]
JUDGMENTS = [
    ["identifier1", "identifier2", "annotator", "judgment", "comment"],
    ["007", "null", "a", "4", "ja, gut"],
]


def read_tables(uses, judgments):
    return read({"data/Öl/uses.csv": uses, "data/Öl/judgments.csv": judgments})


SAVED_AS = {
    **saving.SAVED_AS,
    "header spelling": lambda rows: (
        plain(rows).replace("lemma", " Target ").replace("identifier1", "Identifier 1")
    ),
    "decimal judgment": lambda rows: plain(rows).replace("\t4\t", "\t4,0\t"),
    "numpy's judgment": lambda rows: plain(rows).replace("\t4\t", "\t4.000000e+00\t"),
    "decimal grouping": lambda rows: plain(rows).replace("\t1\t", "\t1.0\t"),
    "trimmed and padded": lambda rows: plain(rows).replace("\t\n", "\n").replace("gut\n", "gut\t\t\n"),
    "nfd lemma": lambda rows: plain(rows).replace("Öl\t2", unicodedata.normalize("NFD", "Öl\t2")),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_people_save_them(form):
    found = read_tables(SAVED_AS[form](USES), SAVED_AS[form](JUDGMENTS))
    (word,) = found.words
    assert word.usages == [
        Usage("007", USES[1][3], ((6, 8),), "1", {"Source": "NA"}),
        Usage("null", USES[2][3], ((0, 2),), "2", {"Source": ""}),
    ]
    assert word.judgments == [Judgment("007", "null", "a", 4, "ja, gut")]


@pytest.mark.parametrize(("offsets", "context"), [("7:10", '"Salt, oil"'), ("6:9", "Salt, oil")])
def test_offsets_decide_whether_quotation_marks_are_text(offsets, context):
    found = read({"oil/uses.tsv": f'identifier\tcontext\tindexes_target_token\na\t"Salt, oil"\t{offsets}\n'})
    assert found.words[0].usages[0].context == context


def test_quotation_marks_in_two_rows_do_not_swallow_those_between():
    rows = [USES[0][2:5], ["a", '"oil', "1:4"], ["b", "oil", "0:3"], ["c", 'oil"', "0:3"]]
    assert [usage.context for usage in read({"oil/uses.csv": plain(rows)}).words[0].usages] == [
        '"oil',
        "oil",
        'oil"',
    ]


@pytest.mark.parametrize(
    ("file", "row", "cause"),
    [
        ("uses", ["Öl", "1", "x", "kurz", "2:9"], "end beyond the context"),
        ("uses", ["Öl", "1", "x", "kurz", "3:1"], "backwards"),
        ("uses", ["Öl", "1", "x", "kurz", "1-3"], "start:end"),
        ("uses", ["Öl", "1", "007", "kurz", "0:1"], "already used"),
        ("uses", ["Öl", "1", "", "kurz", "0:1"], "identifier is empty"),
        ("uses", ["Öl", "1", "x", "a\tb", "0:1", "c"], "7 cells"),
        ("uses", ["Öl", "1", "x", "x" * 100_001, "0:1"], "limit"),
        ("judgments", ["007", "nobody", "a", "4"], "no usage with the identifier 'nobody'"),
        ("judgments", ["007", "null", "a", "5"], "must be 1, 2, 3, 4"),
        ("judgments", ["007", "null", "a", "2.5"], "must be 1, 2, 3, 4"),
        ("judgments", ["007", "null", "a"], "3 cells"),
        ("judgments", ["007", "null", " ", "4"], "annotator is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_row_is_named(file, row, cause):
    tables = {"uses": USES, "judgments": JUDGMENTS}
    tables[file] = [*tables[file], row]
    with pytest.raises(InputError, match=f"data/Öl/{file}.csv, line {len(tables[file])}: .*{cause}"):
        read_tables(plain(tables["uses"]), plain(tables["judgments"]))


def test_oddities_of_published_files_are_kept_and_noted():
    uses = [[*USES[0], "identifier_system"], [*USES[1], "11"], ["Öl", "2", "empty", "Öl", "1:1", "", "12"]]
    judgments = [JUDGMENTS[0], *[["11", "12", "a", "3.0", " "]] * 2, ["007", "007", "a", "nan", ""]]
    found = read_tables(plain(uses), plain(judgments))
    assert found.words[0].judgments == [
        *[Judgment("007", "empty", "a", 3)] * 2,
        Judgment("007", "007", "a", None),
    ]
    assert len(found.notes) == 3


def test_a_comment_is_never_a_formula():
    dataset = read_tables(plain(USES), plain(JUDGMENTS).replace("ja, gut", "=1+1"))
    assert "\t'=1+1\t" in write_wug(dataset)["data/Öl/judgments.csv"]


def test_zips_folders_and_their_limits(tmp_path, monkeypatch):
    files = {"x/data/Öl/uses.csv": plain(USES), "__MACOSX/x/data/Öl/._uses.csv": "\0", "x/README.pdf": "%PDF"}
    tree.write_folder(files, tmp_path / "folder")
    (tmp_path / "a.zip").write_bytes(tree.write_zip(files))
    assert (
        read_dataset(tmp_path / "a.zip")
        == read_dataset(tmp_path / "folder")
        == read({"Öl/uses.csv": plain(USES)})
    )

    (tmp_path / "cut.zip").write_bytes(tree.write_zip(files)[:-30])
    with zipfile.ZipFile(tmp_path / "two.zip", "w") as archive:
        archive.writestr("a/data/x/uses.csv", plain(USES))
        archive.writestr("b/data/x/uses.csv", plain(USES))
    for name, cause in {"cut.zip": "damaged", "two.zip": "several datasets", "none": "no such file"}.items():
        with pytest.raises(InputError, match=cause):
            read_dataset(tmp_path / name)
    monkeypatch.setattr(limits, "MAX_BYTES", 100)
    with pytest.raises(InputError, match="at most"):
        read_dataset(tmp_path / "a.zip")


@pytest.mark.parametrize(
    ("text", "high"),
    [
        ("null\t0.5\nword\t-1e-1\nÖl\t2\n", True),
        ("null 0.5\nword  -0.1\nÖl 2", True),
        ("Scores, 2027\n\nWord;Score\nnull;0,5\nword;-0,1\nÖl;2\nx;\n", True),
        ("Scores,2027\nlemma,score\nnull,.5\nword,-0.1\nÖl,2\n", True),
        ("pos,lemma,COMPARE,n\nN,null,.5,1\nN,word,-0.1,1\nN,Öl,2.0,1\n", False),
    ],
)
def test_word_scores(text, high):
    found, _ = read_word_scores(text.encode(), "gold.txt")
    assert (found.scores, found.high_means_change) == ({"null": 0.5, "word": -0.1, "Öl": 2}, high)
    assert (
        read_word_scores(text.encode(), "gold.txt", high_means_change=not high)[0].high_means_change != high
    )


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a\t1\nb\tmuch\n", "line 2: the score 'much'"),
        ("a\tmuch\nb\t1\n", "line 1: 'much' is not a number"),
        ("a\t0.5\nb\t1,234\n", "line 2: .* both points and commas"),
        ("a\t1\na\t2\n", "line 2: .* already on line 1"),
        ("lemma\tx\ty\na\t1\t2\n", "which column .*: x, y"),
        ("a\t1\nb\t2\nTotal\t3\n", "sum of the others"),
        ("", "expected a word and a number"),
    ],
)
def test_bad_word_scores(text, cause):
    with pytest.raises(InputError, match=cause):
        read_word_scores(text.encode(), "gold.txt")


def test_word_counts():
    assert read_word_counts(b"lemma\tpos\tcount2\tcount1\na\tN\t5.0\t2,228\n", "counts") == {"a": (2228, 5)}


@pytest.mark.parametrize("form", saving.SAVED_AS)
def test_scores_and_terms_as_people_save_them(form):
    scores = saving.as_bytes(
        saving.SAVED_AS[form]([["Word", "Score"], ["Öl", "0.5"], ["007", "2"], ["nan", "1"]])
    )
    assert read_word_scores(scores, "gold")[0].scores == {"Öl": 0.5, "007": 2, "nan": 1}
    terms = saving.as_bytes(saving.SAVED_AS[form]([["Term", "n"], ["Öl, kalt", "1"], ["NA", "2"]]))
    assert read_term_list(terms, "terms") == ["Öl, kalt", "NA"]
