"""Reads dates in their common spellings. The time of day is left to `table/clock.py`."""

import datetime
import re
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from fairdesk.engine.arrays import Floats
from fairdesk.engine.plan.edits import DateOrder
from fairdesk.engine.table.days import as_years
from fairdesk.engine.table.source import Texts, distinct, matching

# A two-digit year from this one on is taken to be in the 1900s.
FIRST_OLD_YEAR = 35
_MOST_DAYS = 200_000
_TIME = (
    r"(?i)(T|,? | at )\d{1,2}:\d\d(:\d\d([.,]\d+)?)? ?"
    r"([ap]\.?m\.?)? ?(Z|UTC|GMT)?([-+][\d:]{2,5})?$"
)
_LIKE_A_DATE = r"^.{0,22}\d\d"
_MONTHS = (
    "january januar janvier enero gennaio januari janeiro jänner",
    "february februar février febrero febbraio februari fevereiro",
    "march märz mars marzo maart março mrz mrt",
    "april avril abril aprile",
    "may mai mayo maggio mei maio",
    "june juni juin junio giugno junho",
    "july juli juillet julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october oktober octobre octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december dezember décembre diciembre dicembre dezembro",
)
_MONTH_OF = {
    spelling: number
    for number, names in enumerate(_MONTHS, start=1)
    for name in names.split()
    for spelling in (name[:3], name[:4], name)
}
_FILLER = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|(?<=\d)(st|nd|rd|th|er)\b| (of|de)\b")
_IN_FIGURES = re.compile(r"(\d{1,4})([-/.]) ?(\d{1,2})\2 ?(\d{1,4})\.?", re.ASCII)
_NO_DAY = np.datetime64("NaT", "D")


@dataclass(frozen=True)
class Dates:
    # In years, or NaN where the text is no date.
    values: Floats
    # The orders that some value cannot do without.
    orders: frozenset[DateOrder] = frozenset()
    # A value whose day and month could swap, if the order had to be assumed.
    unsure: str = ""
    short_years: bool = False


def parse_dates(values: Texts, order: DateOrder | None = None) -> Dates:
    none = Dates(np.full(len(values), np.nan))
    if not matching(values, _LIKE_A_DATE).any():
        return none
    places, days = distinct(pc.replace_substring_regex(values, _TIME, ""))
    if len(days) > _MOST_DAYS:
        return none
    spelled: list[str] = days.to_pylist()
    readings = [_readings(text.casefold()) if len(text) < 40 else (None, None) for text in spelled]
    orders: set[DateOrder] = set()
    for day_first, month_first in readings:
        if bool(day_first) != bool(month_first):
            orders.add("day-first" if day_first else "month-first")
    pairs = list(zip(spelled, readings, strict=True))
    open_ = [text for text, (one, other) in pairs if one and other and one != other]
    if order is None and len(orders) == 1:
        (order,) = orders
    # Those who write dates with full stops put the day first.
    elif order is None and not orders and all("." in text for text in open_):
        order = "day-first"
    first = int(order == "month-first")
    chosen = np.array([each[first] or each[1 - first] or _NO_DAY for each in readings], "M8[D]")
    short = any(any(each) and not re.search(r"\d{4}", text) for text, each in pairs)
    unsure = min(open_) if open_ and order is None else ""
    return Dates(as_years(chosen)[places], frozenset(orders), unsure, short)


def _readings(text: str) -> tuple[datetime.date | None, datetime.date | None]:
    """The date if the day comes before the month, and if it comes after."""
    if found := _IN_FIGURES.fullmatch(text):
        first, _, second, third = found.groups()
        if len(first) < 4:
            return _day(third, second, first), _day(third, first, second)
        day = _day(first, second, third)
    elif found := re.fullmatch(r"((?:19|20)\d\d)(?:-(\d\d)|(\d\d)(\d\d))", text, re.ASCII):
        day = _day(found[1], found[2] or found[3], found[4] or "1")
    else:
        day = _with_month_name(text)
    return day, day


def _with_month_name(text: str) -> datetime.date | None:
    parts = re.findall(r"[0-9]+|[^-0-9 .,/]+", _FILLER.sub("", text))
    months = [str(_MONTH_OF[part]) for part in parts if part in _MONTH_OF]
    figures = [part for part in parts if part.isascii() and part.isdigit()]
    if len(months) != 1 or len(parts) != len(figures) + 1:
        return None
    if len(figures) == 1 and len(figures[0]) == 4:
        return _day(figures[0], months[0], "1")
    if len(figures) != 2:
        return None
    year, day = figures if len(figures[0]) == 4 else figures[::-1]
    return _day(year, months[0], day)


def _day(year: str, month: str, day: str) -> datetime.date | None:
    if len(year) not in (2, 4) or len(day) > 2:
        return None
    century = 0 if len(year) == 4 else 1900 if int(year) >= FIRST_OLD_YEAR else 2000
    try:
        return datetime.date(century + int(year), int(month), int(day))
    except ValueError:
        return None


def from_serials(numbers: Floats) -> Floats:
    """Dates from a spreadsheet's count of days."""
    fit = (numbers > 60) & (numbers < 100_000)
    days = np.datetime64("1899-12-30") + np.where(fit, numbers, 0).astype(np.int64)
    return np.where(fit, as_years(days), np.nan)
