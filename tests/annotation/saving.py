"""A table as people save it, and reading files that exist only in memory."""

import csv
import io
from pathlib import PurePosixPath

import openpyxl

from annotation.formats.readers import Options
from annotation.formats.reading import read_tree


def plain(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


def quoted(rows, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows(rows)
    return buffer.getvalue()


def workbook(**sheets):
    """Written by another library than the one that usagelab writes with."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def typed(rows):
    """Numbers are numbers, as when they are typed into a spreadsheet."""
    return [[int(cell) if cell.isdecimal() and cell[0] != "0" else cell for cell in row] for row in rows]


SAVED_AS = {
    "tabs": plain,
    "crlf": lambda rows: plain(rows).replace("\n", "\r\n"),
    "cr": lambda rows: plain(rows).replace("\n", "\r"),
    "bom": lambda rows: plain(rows).encode("utf-8-sig"),
    "utf-16": lambda rows: plain(rows).encode("utf-16"),
    "windows-1252": lambda rows: plain(rows).encode("cp1252"),
    "commas": quoted,
    "semicolons": lambda rows: quoted(rows, delimiter=";"),
    "quoted tabs": lambda rows: quoted(rows, delimiter="\t"),
    "all quoted": lambda rows: quoted(rows, delimiter="\t", quoting=csv.QUOTE_ALL),
    "title and empty rows": lambda rows: plain([["My table"], [""], rows[0], ["", ""], *rows[1:], [" "]]),
    "reordered": lambda rows: plain([row[::-1] for row in rows]),
    "xlsx": lambda rows: workbook(Sheet1=typed(rows)),
    "xlsx from C3, with a title": lambda rows: workbook(
        Empty=[], Data=[[], [None, None, "My table"], *([None, None, *row] for row in rows)]
    ),
}


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()


def reading(files, known=(), **options):
    tree = {PurePosixPath(name): (lambda name=name: as_bytes(files[name])) for name in files}
    return read_tree(tree, Options(**options), known)


def read(files, **options):
    return reading(files, **options).checked()
