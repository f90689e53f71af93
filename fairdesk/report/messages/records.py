"""What to call the records in a sentence that is printed alone: whose they are, and of when."""

import re
from weakref import WeakKeyDictionary

import numpy as np

from fairdesk.engine.result import Result
from fairdesk.engine.study import Study
from fairdesk.engine.table import Column
from fairdesk.engine.table.inference.names import words_of
from fairdesk.jobs.layouts import columns_like, layout_of, narrowing_of
from fairdesk.report.messages.text import Message, name, say
from fairdesk.report.messages.vocabulary import Vocabulary
from fairdesk.report.numbers import count

# Only these date the decision itself. A date of birth or of joining does not.
_DATING = re.compile(
    r"((activity|application|decision|stop|search|screening|assessment|test|exam|fiscal|calendar"
    r"|reporting) )?(date|year)( time)?|(date|year) of (application|decision|stop|search|test)"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
# Finding them takes a pass over the rows, and the window asks at every sentence.
_HELD: WeakKeyDictionary[Study, dict[str, list[int]]] = WeakKeyDictionary()


def records(result: Result) -> Message:
    """What follows "in", such as "US mortgage records from one lender for 2024"."""
    study, plan = result.study, result.plan
    chosen, layout = plan.reporting.words, layout_of(study.table)
    years, whose = chosen.years or years_in(study), chosen.whose or holder_of(study)
    kind = name(layout.records) if layout else say("records")
    if whose:
        kind = say("{records} from {whose}", records=kind, whose=name(whose))
    if years and "," in whose:
        kind = say("{records}, for {years}", records=kind, years=name(years))
    elif years:
        kind = say("{records} for {years}", records=kind, years=name(years))
    if not (whose or years):
        kind = say("the {records} analysed", records=kind)
    conditions = plan.where
    if layout and (narrowing := narrowing_of(study.table, plan, layout)):
        called, own = narrowing
        kind = say("{records} ({only})", records=kind, only=name(called))
        conditions = tuple(each for each in conditions if each not in own)
    where = name(Vocabulary.of(result).where(conditions))
    return say("{records} where {where}" if conditions else "{records}", records=kind, where=where)


def origin(result: Result) -> Message | None:
    """For under a chart, where anything is known."""
    study, chosen = result.study, result.plan.reporting.words
    known = chosen.whose or chosen.years or result.plan.where or years_in(study) or holder_of(study)
    return say("Based on {records}.", records=records(result)) if known else None


def undecided(result: Result) -> Message | None:
    """For under a chart: the rows with neither outcome, such as withdrawn applications."""
    left_out, words = result.study.ledger.left_out, Vocabulary.of(result)
    rows = sum(each.count for each in left_out if each.reason.endswith("neither good nor bad"))
    if not rows:
        return None
    is_negated = words.good.startswith("not ") or words.bad.startswith("not ")
    neither = say(
        "having neither outcome"
        if is_negated or result.study.outcome.numeric
        else "neither {good} nor {bad}",
        good=words.good,
        bad=words.bad,
    )
    return say(
        "{count} rows were left out as {neither}.",
        one="One row was left out as {neither}.",
        about=rows,
        otherwise=say("Some rows were left out as {neither}.", neither=neither),
        count=count(rows),
        neither=neither,
    )


def years_in(study: Study) -> str:
    """Such as "2013–2016", for the rows audited. Nothing unless every date gives its year."""
    for column in study.table.columns:
        if _DATING.fullmatch(words_of(column.name)):
            codes = _held(column, study)
            ends = codes[:1] + codes[-1:] if column.ordered else codes
            found = [_YEAR.findall(column.text(code)) for code in ends]
            if found and all(found):
                first, last = min(map(min, found)), max(map(max, found))
                return first if first == last else f"{first}–{last}"
    return ""


def holder_of(study: Study) -> str:
    """Such as "one lender", where a known layout's column for that has a single value."""
    layout = layout_of(study.table)
    for pattern, called in layout.holders.items() if layout else ():
        for column in map(study.table.column, columns_like(study.table, pattern)):
            if len(_held(column, study)) == 1:
                return called
    return ""


def _held(column: Column, study: Study) -> list[int]:
    known = _HELD.setdefault(study, {})
    if column.name not in known:
        rows = np.bincount(column.codes[study.row_of >= 0], minlength=column.size)
        known[column.name] = np.flatnonzero(rows[:-1]).tolist()
    return known[column.name]
