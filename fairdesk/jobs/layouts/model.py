"""What a layout's file can say, and which layout a table has."""

import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cache
from typing import Literal

from fairdesk.assets import asset
from fairdesk.engine.table import Table

Pairs = Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Decision:
    """One thing in the file that can be audited."""

    title: str
    column: str
    favourable: Sequence[str] = ()
    leave_out: Sequence[str] = ()
    better: Literal["higher", "lower"] | None = None
    # Only the rows with these values have it.
    among: Pairs = field(default_factory=dict)
    # What a sentence calls those rows.
    among_called: str = ""
    unit: str = ""


@dataclass(frozen=True)
class Lack:
    """What bears on the decision but is not in the file, unless a column's name matches."""

    pattern: str
    text: str
    short: str
    # What follows "do not include".
    called: str


@dataclass(frozen=True, eq=False)
class Layout:
    """Every column is named by a pattern for `columns_like`."""

    title: str
    job: str
    headers: Sequence[str]
    about: str
    # The first is the default.
    decisions: Sequence[Decision]
    # What a sentence calls the records, and whom a chart credits for them.
    records: str = "records"
    source: str = ""
    # Whom the records are from, if this column has only one value.
    holders: Pairs = field(default_factory=dict)
    lacks: Lack | None = None
    codes: Mapping[str, Pairs] = field(default_factory=dict)
    numbers: Mapping[str, Pairs] = field(default_factory=dict)
    race_and_ethnicity: Mapping[str, Sequence[str]] = field(default_factory=dict)
    protected: Sequence[str] = ()
    reference: Pairs = field(default_factory=dict)
    justified: Sequence[str] = ()
    suspect: Sequence[str] = ()
    later: Sequence[str] = ()
    copies: Sequence[str] = ()
    ignored: Sequence[str] = ()
    places: Sequence[str] = ()
    filters: Mapping[str, Pairs] = field(default_factory=dict)
    names: Pairs = field(default_factory=dict)
    groups: Mapping[str, Pairs] = field(default_factory=dict)


@cache
def layouts() -> tuple[Layout, ...]:
    found = []
    for path in sorted(asset("layouts").glob("*.toml")):
        said = tomllib.loads(path.read_text(encoding="utf-8"))
        said["decisions"] = [Decision(**each) for each in said["decisions"]]
        said["lacks"] = Lack(**said["lacks"]) if "lacks" in said else None
        found.append(Layout(**said))
    return tuple(found)


def layout_of(table: Table, job: str | None = None) -> Layout | None:
    """Of this job, or of any."""
    for layout in layouts():
        if job in (None, layout.job) and all(columns_like(table, h) for h in layout.headers):
            return layout
    return None


def columns_like(table: Table, *patterns: str) -> list[str]:
    """In the patterns' order. Case is ignored, and a hyphen, dot or space is an underscore."""
    plain = {name: _plain(name) for name in sorted(table.names)}
    wanted = map(_plain, patterns)
    return list(dict.fromkeys(n for each in wanted for n in plain if fnmatchcase(plain[n], each)))


@cache
def _plain(name: str) -> str:
    return re.sub(r"[-. ]", "_", name.casefold())
