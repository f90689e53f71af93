"""Works out how a text file separates and quotes its cells.

csv.Sniffer will not do: it wants every line alike, and exports have titles, notes and totals.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from fairdesk.engine.errors import InputError
from fairdesk.engine.plan.reading import SEPARATORS

_DECLARATION = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None

    def records(self, lines: Iterable[str], strict: bool = False) -> Iterator[list[str]]:
        return csv.reader(
            lines,
            delimiter=self.separator,
            quotechar=self.quote,
            escapechar=self.escape,
            skipinitialspace=True,
            strict=strict,
        )


def declared_separator(line: str) -> str | None:
    """The separator in a first line such as `sep=;`, which Excel writes and obeys."""
    declared = _DECLARATION.fullmatch(line)
    return declared[1] if declared else None


def sniff(lines: Sequence[str], separator: str | None) -> Dialect:
    lines = [line for line in lines if line.strip()]
    if separator is None:
        marks = [Dialect(mark) for mark in "\t;|,"]
        dialect = max(marks, key=lambda each: _fit(each, lines))
        if _fit(dialect, lines)[0] < 0.4:
            rare = [Dialect(mark) for mark in "~^\x1f\x01: "]
            fitting = (each for each in rare if _fit(each, lines)[0] > 0.95 and len(lines) > 2)
            dialect = next(fitting, dialect if _fit(dialect, lines)[0] else Dialect(","))
    else:
        dialect = Dialect(SEPARATORS.get(separator, separator).replace("\\t", "\t"))
        if len(dialect.separator) != 1 or dialect.separator in "\"'\\\r\n\0":
            raise InputError(
                f"The separator must be one character or one of {', '.join(SEPARATORS)}, got "
                f'"{separator}".'
            )
    mark = re.escape(dialect.separator)
    single_quoted = re.compile(rf"(^|{mark}) ?'[^']*'({mark}|$)")
    if sum(bool(single_quoted.search(line[:2000])) for line in lines) > len(lines) / 2:
        dialect = max(replace(dialect, quote="'"), dialect, key=lambda d: _fit(d, lines)[0])
    if any(re.search(rf"\\{dialect.quote}[^{mark}\n]|\\{mark}", line) for line in lines):
        escaping = replace(dialect, escape="\\")
        if _fit(escaping, lines)[0] > _fit(dialect, lines)[0] or _errs(dialect, lines) > _errs(
            escaping, lines
        ):
            return escaping
    return dialect


def _errs(dialect: Dialect, lines: Sequence[str]) -> bool:
    try:
        list(dialect.records(lines, strict=True))
    except csv.Error:
        return True
    return False


def _fit(dialect: Dialect, lines: Sequence[str]) -> tuple[float, bool]:
    """The share of rows with the usual number of cells, and whether the mark is no comma.

    Commas also occur inside numbers and names, so another mark wins a tie.
    """
    try:
        widths = [len(cells) for cells in dialect.records(lines)]
    except csv.Error:
        widths = [line.count(dialect.separator) + 1 for line in lines]
    if len(widths) < len(lines) / 2:
        # A stray quotation mark may have swallowed the other lines.
        widths += [line.count(dialect.separator) + 1 for line in lines]
    several = Counter(width for width in widths if width > 1)
    if not several:
        return 0.0, False
    # Rows of another width still speak for a mark that they contain.
    share = (max(several.values()) + several.total()) / 2 / len(widths)
    return share, dialect.separator != ","
