"""A researcher's own tables. The columns of each sheet say whether it holds usages, pairs or judgments."""

from annotation.formats.builder import Builder, check_context
from annotation.formats.errors import InputError, RowError
from annotation.formats.readers import Source, wug
from annotation.formats.tables import Record, Sheet
from annotation.formats.targets import MARK, find_word, format_spans, unmark
from annotation.formats.text import clean_word

NAME = "a spreadsheet"
OFFSETS = "indexes_target_token"
USAGES = (("lemma", "context"), ("identifier", OFFSETS, "start", "end", *wug.COLUMNS["uses"][1]))
# The first role whose columns a sheet has is its role.
SIGNS = {
    "judgments": ((*wug.PAIR_COLUMNS, "judgment"), (*wug.PAIR_COLUMNS, "annotator")),
    "instances": (wug.PAIR_COLUMNS,),
    "uses": (("context", "lemma"), ("context", "grouping"), ("context", OFFSETS)),
    "clusters": (("identifier", "cluster"),),
}
# What an export and the template hold beside the data.
DERIVED = ("about", "stats")


def recognises(source: Source) -> bool:
    return any(_role(sheet) for path in source.tree for sheet in source.sheets(path))


def read(source: Source, builder: Builder) -> None:
    def add_usage(record: Record, folder: str) -> None:
        if not record.get("identifier", "").strip():
            record.pop("identifier", None)
        with builder.rejecting(record.get("identifier")):
            finding = _place_target(record, source.options.language)
        lemma = clean_word(record["lemma"])
        identifier = builder.add_usage(record, folder)
        if finding:
            builder.doubt(finding, lemma, identifier)

    sheets = [(_role(sheet), sheet) for path in source.tree for sheet in source.sheets(path)]
    if not builder.adds_to_study and all(role != "uses" for role, _ in sheets):
        raise InputError(
            f"{sheets[0][1].file} names usages that it does not hold. Import the whole folder or a zip of "
            "it, or add the file to the study that has them."
        )
    for role, add in (wug.adders(builder) | {"uses": add_usage}).items():
        for sheet in (sheet for found, sheet in sheets if found == role):
            builder.take(sheet, USAGES if role == "uses" else wug.COLUMNS[role], add, "")
    builder.findings["Tables left out, as they hold no usages, pairs or judgments"] = [
        sheet.file for role, sheet in sheets if not role and not sheet.name.startswith(DERIVED)
    ]


def _role(sheet: Sheet) -> str:
    return next((role for role, signs in SIGNS.items() if any(sheet.has(*sign) for sign in signs)), "")


def _place_target(record: Record, language: str) -> str:
    """Give the record its offsets. Returns what the researcher should check, if anything."""
    lemma, context = clean_word(record["lemma"]), check_context(record["context"])
    if not lemma:
        raise RowError("the word is empty. Write it in every row.")
    if "start" in record and "end" in record and OFFSETS not in record:
        ends = [record.pop(name).strip().removesuffix(".0").removesuffix(",0") for name in ("start", "end")]
        record[OFFSETS] = ":".join(ends) if any(ends) else ""
    if record.get(OFFSETS, "").strip():
        return ""
    if MARK in context:
        record["context"], spans = unmark(context)
        record[OFFSETS] = format_spans(spans)
        return ""
    places, guessed = find_word(context, lemma, language)
    record[OFFSETS] = format_spans((places[0],))
    if len(places) > 1:
        return "Usages that have their word more than once and no marks, where the first is the target"
    return "Usages whose target was taken to be the word with an ending" if guessed else ""
