"""Reading the WUG layout: uses, instances, judgments and clusters for each word."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import PurePosixPath

from annotation.formats.dataset import Dataset, Judgment, Pair, Span, Usage, Word, unordered
from annotation.formats.errors import InputError, at_line
from annotation.formats.tables import Record, Table, read_table, restore
from annotation.formats.text import clean_word
from annotation.formats.tree import Tree

MAX_CONTEXT = 100_000
MAX_NAME = 500
OPTIONAL_USAGE_COLUMNS = ("pos", "date", "description", "indexes_target_sentence")
PAIR_COLUMNS = ("identifier1", "identifier2")
ROLES = {
    "uses": "uses",
    "instances": "instances",
    "judgments": "judgments",
    "judgements": "judgments",
    "annotators": "annotators",
}
SPAN = re.compile(r"\s*(\d{1,9})\s*:\s*(\d{1,9})\s*")
WHOLE_NUMBER = re.compile(r"([-+]?\d{1,9})(?:[.,]0*)?")
NO_VALUE = {"", "nan"}


class RowError(ValueError):
    """The cause alone; the caller knows the file and line."""


def holds_wug(tree: Tree) -> bool:
    return any(ROLES.get(path.stem.lower()) == "uses" for path in tree)


def read_wug(tree: Tree) -> Dataset:
    files: dict[str, list[PurePosixPath]] = defaultdict(list)
    for path in tree:
        if "clusters" not in path.parent.parts[-2:] or "data" in path.parent.parts[-2:]:
            files[ROLES.get(path.stem.lower(), "")].append(path)
        elif path.parent.name in ("clusters", "opt"):
            files["clusters"].append(path)
    _check_layout(files)
    reader = _Reader()
    columns = {
        "uses": (
            ("identifier", "context", "indexes_target_token"),
            ("lemma", "grouping", "identifier_system", *OPTIONAL_USAGE_COLUMNS),
        ),
        "annotators": (("annotator",), ()),
        "instances": (PAIR_COLUMNS, ("lemma",)),
        "judgments": ((*PAIR_COLUMNS, "annotator", "judgment"), ("comment", "lemma", "round")),
        "clusters": (("identifier", "cluster"), ()),
    }
    for role, (required, optional) in columns.items():
        add = getattr(reader, f"add_{role}")
        for path in files[role]:
            table = read_table(tree[path](), str(path), required, optional, fit=_targets_on_words)
            folder = path.stem if role == "clusters" else path.parent.name
            for line, record in table.records():
                try:
                    add(record, folder)
                except RowError as error:
                    raise at_line(str(path), line, str(error)) from None
    return reader.dataset()


def _check_layout(files: dict[str, list[PurePosixPath]]) -> None:
    if not files["uses"]:
        raise InputError("No uses.csv was found. A dataset has one for each word: data/<word>/uses.csv.")
    roots = sorted({str(path.parent.parent) for path in files["uses"]})
    datasets = [root for root in roots if PurePosixPath(root).name == "data"]
    if len(datasets) > 1:
        raise InputError(f"This holds several datasets ({', '.join(datasets[:5])}). Import one at a time.")
    for role in ("uses", "instances", "judgments"):
        seen: dict[PurePosixPath, PurePosixPath] = {}
        for path in files[role]:
            if seen.setdefault(path.parent, path) != path:
                raise InputError(f"Both {seen[path.parent]} and {path} hold {role}. Remove one of them.")


class _Reader:
    """Takes one row at a time, usages first, and checks it against those before."""

    def __init__(self) -> None:
        self.words: dict[str, Word] = {}
        self.usages: dict[str, dict[str, Usage]] = defaultdict(dict)
        self.system_names: dict[str, dict[str, str]] = defaultdict(dict)
        self.pairs: dict[str, dict[tuple[str, str], Pair]] = defaultdict(dict)
        self.lemmas_in: dict[str, set[str]] = defaultdict(set)
        self.annotators: dict[str, None] = {}

    def add_uses(self, record: Record, folder: str) -> None:
        lemma = _name(clean_word(record.pop("lemma", "")) or folder, "lemma")
        identifier = _name(record.pop("identifier"), "identifier")
        context = record.pop("context")
        if not context.strip():
            raise RowError("the context is empty.")
        if len(context) > MAX_CONTEXT:
            raise RowError(f"the context has {len(context):,} characters; the limit is {MAX_CONTEXT:,}.")
        spans = parse_spans(record.pop("indexes_target_token"), len(context))
        # A spreadsheet or pandas may have saved 1 as 1.0.
        grouping = re.sub(r"^(\d+)\.0$", r"\1", clean_word(record.pop("grouping", "")))
        for name in OPTIONAL_USAGE_COLUMNS:
            if not record.get(name, "").strip():
                record.pop(name, None)
        usage = Usage(identifier, context, spans, grouping and _name(grouping, "grouping"), record)
        if self.usages[lemma].setdefault(identifier, usage) != usage:
            raise RowError(f"the identifier '{identifier}' is already used by another usage of {lemma}.")
        if system_name := record.get("identifier_system", "").strip():
            self.system_names[lemma][system_name] = identifier
        self.words.setdefault(lemma, Word(lemma))
        self.lemmas_in[folder].add(lemma)

    def add_annotators(self, record: Record, folder: str) -> None:
        self.annotators[_name(clean_word(record["annotator"]), "annotator")] = None

    def add_instances(self, record: Record, folder: str) -> None:
        word, first, second = self._pair(record, folder)
        self.pairs[word.lemma].setdefault(unordered(first, second), Pair(first, second, record))

    def add_judgments(self, record: Record, folder: str) -> None:
        word, first, second = self._pair(record, folder)
        pairs, key = self.pairs[word.lemma], unordered(first, second)
        if key not in pairs:
            pairs[key] = Pair(first, second)
        annotator = _name(clean_word(record.pop("annotator")), "annotator")
        self.annotators[annotator] = None
        value = _rating(record.pop("judgment"))
        comment = record.pop("comment", "")
        comment = restore(comment) if comment.strip() else ""
        word.judgments.append(Judgment(first, second, annotator, value, comment, record))

    def add_clusters(self, record: Record, folder: str) -> None:
        word = self._word(folder if folder not in self.lemmas_in else "", folder)
        number = WHOLE_NUMBER.fullmatch(record["cluster"].strip())
        if not number or int(number[1]) < -1:
            raise RowError(f"the cluster '{record['cluster']}' is not a whole number from -1 up.")
        identifier = self._identifier(word, record["identifier"])
        if word.clusters.setdefault(identifier, int(number[1])) != int(number[1]):
            raise RowError(f"the usage '{identifier}' is already in another cluster.")

    def _pair(self, record: Record, folder: str) -> tuple[Word, str, str]:
        word = self._word(record.pop("lemma", ""), folder)
        first, second = record.pop("identifier1"), record.pop("identifier2")
        return word, self._identifier(word, first), self._identifier(word, second)

    def _word(self, lemma: str, folder: str) -> Word:
        if word := self.words.get(lemma) or self.words.get(clean_word(lemma)):
            return word
        if lemma.strip():
            raise RowError(f"no uses file has the word '{lemma}'.")
        if len(beside := self.lemmas_in.get(folder, ())) != 1:
            raise RowError("the row needs a lemma, as its folder does not hold the usages of just one word.")
        return self.words[next(iter(beside))]

    def _identifier(self, word: Word, cell: str) -> str:
        name = cell.strip()
        if name in self.usages[word.lemma]:
            return name
        if name in self.system_names[word.lemma]:
            return self.system_names[word.lemma][name]
        raise RowError(f"the word {word.lemma} has no usage with the identifier '{name}'.")

    def dataset(self) -> Dataset:
        if not self.words:
            raise InputError("The uses files have a header but no usages.")
        for lemma, word in self.words.items():
            word.usages, word.pairs = list(self.usages[lemma].values()), list(self.pairs[lemma].values())
        words = list(self.words.values())
        return Dataset(words, list(self.annotators), notes=_notes(words))


def _name(cell: str, column: str) -> str:
    name = cell.strip()
    if not name:
        raise RowError(f"the {column} is empty.")
    if len(name) > MAX_NAME:
        raise RowError(f"the {column} has {len(name):,} characters; the limit is {MAX_NAME}.")
    return name


def _rating(cell: str) -> int | None:
    text = cell.strip()
    if text.lower() in NO_VALUE:
        return None
    number = WHOLE_NUMBER.fullmatch(text)
    if not number or not 0 <= int(number[1]) <= 4:
        raise RowError(f"the judgment is '{text}', but must be 1, 2, 3, 4, or 0 for cannot decide.")
    return int(number[1])


def parse_spans(cell: str, length: int) -> tuple[Span, ...]:
    if cell.strip().lower() in NO_VALUE:
        return ()
    spans: list[Span] = []
    for part in cell.split(","):
        match = SPAN.fullmatch(part)
        if not match:
            raise RowError(f"the target's offsets are '{cell}', but must have the form start:end, as in 4:9.")
        spans.append((int(match[1]), int(match[2])))
    spans.sort()
    cuts = [cut for span in spans for cut in span]
    if cuts != sorted(cuts):
        raise RowError(f"the target's offsets {cell} run backwards or overlap.")
    if cuts[-1] > length:
        raise RowError(f"the target's offsets {cell} end beyond the context, which has {length} characters.")
    return tuple(spans)


def _on_word(context: str, spans: tuple[Span, ...]) -> bool:
    return all(
        context[start : start + 1].isalnum()
        and not context[start - 1 : start].isalnum()
        and not context[end : end + 1].isalnum()
        for start, end in spans
    )


def _targets_on_words(table: Table) -> int:
    """Read with the wrong quoting, a context is shifted against its offsets."""
    if "context" not in table.header or "indexes_target_token" not in table.header:
        return 0
    count = 0
    for _, record in table.records():
        with suppress(RowError):
            context = record["context"]
            count += _on_word(context, parse_spans(record["indexes_target_token"], len(context)))
    return count


def _notes(words: list[Word]) -> list[str]:
    usages = [usage for word in words for usage in word.usages]
    ungrouped = [usage.identifier for usage in usages if not usage.grouping]
    findings = {
        "Usages with an empty target span": [usage.identifier for usage in usages if not usage.has_target],
        "Usages whose target is not a whole word": [
            usage.identifier
            for usage in usages
            if usage.has_target and not _on_word(usage.context, usage.spans) and " " in usage.context
        ],
        "Usages with no grouping, which change scores leave out": ungrouped * (len(ungrouped) < len(usages)),
        "Usages paired with themselves, which count for agreement only": [
            pair.first for word in words for pair in word.pairs if pair.first == pair.second
        ],
        "Judgments with no rating, which count for nothing": [
            f"{row.annotator} on {word.lemma}"
            for word in words
            for row in word.judgments
            if row.value is None
        ],
    }
    return [
        f"{finding}: {len(names):,} ({', '.join(names[:3])}{', …' * (len(names) > 3)})."
        for finding, names in findings.items()
        if names
    ]
