"""Term lists in, ranked terms out."""

import csv
import io
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pytest

from annotation.formats.errors import InputError
from annotation.formats.term_list import read_term_list
from annotation.formats.term_table import Term, write_terms_tbx, write_terms_tsv, write_terms_xlsx
from tests.shared_data import real_data

SOUFFLE = Term(
    "soufflé", 12.5, 25.0, None, -3.0, 4.0, None, 7, 2, 0.5, True, "NOUN", "Bake <it> & \x0c wait."
)
FORMULA = replace(SOUFFLE, term="=1+1", example="{=SUM(A1)}")


@pytest.mark.parametrize(
    "data",
    [
        "soufflé\nhalf pass\nword\n1,2-diol\nsoufflé\n".encode(),
        "souffle\u0301\r\n\r\n half\xa0pass \r\nword\r\n1,2-diol".encode("utf-16"),
        "soufflé\tSpecific\nhalf pass\tCommon\nword\tCommon\n1,2-diol\tCommon\n".encode(),
        "My terms;\nid;Term\n1;soufflé\n2;half pass\n3;word\n4;1,2-diol\n".encode("windows-1252"),
        "My terms\n\nTerm\nsoufflé\nhalf pass\nword\n1,2-diol".encode(),
        'My,terms\nterm,is_term\nsoufflé,1\n"half\tpass",1\nword,1\n"1,2-diol",1'.encode(),
        'lemma,is_term\nsoufflé,1\nthe,0\nhalf pass,yes\nword,1\n"1,2-diol",TRUE\n'.encode("utf-8-sig"),
    ],
)
def test_a_term_list_in_its_usual_shapes(data):
    assert read_term_list(data, "terms.txt") == ["soufflé", "half pass", "word", "1,2-diol"]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "no terms"),
        (b"egg\nterm\npan", "could be a term, or the header"),
        (b"1\tegg\n2\tpan\n", "no terms"),
        (b"term\tis_term\negg\tmaybe", "line 2: is_term"),
    ],
)
def test_a_bad_term_list_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        read_term_list(data, "terms.txt")


def test_acter_has_a_term_on_every_line():
    data = real_data("corpora/acter/equi/terms.tsv").read_bytes()
    assert len(read_term_list(data, "terms.tsv")) == len(data.splitlines())


def test_tsv_keeps_numbers_and_defuses_text():
    text = write_terms_tsv([SOUFFLE, FORMULA])
    first, second = csv.DictReader(io.StringIO(text), delimiter="\t", quoting=csv.QUOTE_NONE)
    assert list(first.values())[:5] == ["soufflé", "12.5", "25.0", "", "-3.0"]
    assert list(first)[:3] == ["term", "weird", "weird_mod"]
    assert second["term"] == "'=1+1"
    assert read_term_list(text.encode(), "terms.tsv") == ["soufflé", "=1+1"]


def test_xlsx_has_numbers_as_numbers_and_text_as_text():
    book = openpyxl.load_workbook(io.BytesIO(write_terms_xlsx([SOUFFLE, FORMULA], ["=note"])))
    _, first, second = book["Terms"].rows
    assert [cell.value for cell in first[:5]] == ["soufflé", 12.5, 25, None, -3]
    texts = [second[0], second[-1], book["Notes"]["A1"]]
    assert [(cell.value, cell.data_type) for cell in texts] == [
        ("=1+1", "s"),
        ("{=SUM(A1)}", "s"),
        ("=note", "s"),
    ]


def test_tbx_is_well_formed_whatever_the_text():
    root = ElementTree.fromstring(write_terms_tbx([SOUFFLE, FORMULA], "fr_CA", "Cooking & baking"))
    entry, _ = root.findall("text/body/termEntry/langSet")
    assert entry.get("{http://www.w3.org/XML/1998/namespace}lang") == "fr-CA"
    assert [part.text for part in entry.find("tig")][:3] == ["soufflé", "noun", "Bake <it> &   wait."]
