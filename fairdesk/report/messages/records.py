"""What to call the records in a sentence that is printed alone: whose they are, and of when."""

import re

import numpy as np

from fairdesk.engine.result import Result
from fairdesk.engine.study import Study
from fairdesk.engine.table import Column
from fairdesk.engine.table.inference.names import words_of
from fairdesk.jobs.layouts import columns_like, layout_of
from fairdesk.report.messages.text import Message, name, say
from fairdesk.report.messages.vocabulary import Vocabulary

# Only these date the decision itself. A date of birth or of joining does not.
_DATING = re.compile(
    r"((activity|application|decision|stop|search|screening|assessment|test|exam|fiscal|calendar"
    r"|reporting) )?(date|year)( time)?|(date|year) of (application|decision|stop|search|test)"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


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
    where = name(Vocabulary.of(result).where(plan.where))
    return say("{records} where {where}" if plan.where else "{records}", records=kind, where=where)


def origin(result: Result) -> Message | None:
    """For under a chart, where anything is known."""
    study, chosen = result.study, result.plan.reporting.words
    known = chosen.whose or chosen.years or result.plan.where or years_in(study) or holder_of(study)
    return say("Based on {records}.", records=records(result)) if known else None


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
    rows = np.bincount(column.codes[study.row_of >= 0], minlength=column.size)
    return [int(code) for code in np.flatnonzero(rows[:-1])]
