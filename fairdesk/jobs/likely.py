"""The likeliest decision and protected columns for a job. Only the window acts on these."""

import math
import re

from fairdesk.engine.arrays import combine
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Combine, RaceAndEthnicity
from fairdesk.engine.study.groups import MOST_GROUPS
from fairdesk.engine.study.guesses import Guess
from fairdesk.engine.study.guesses.later import holds_pay, is_later_pay
from fairdesk.engine.study.guesses.topics import topic_of, topic_of_name
from fairdesk.engine.table import Column, Table, suggest
from fairdesk.engine.table.derive import hispanic, ticked
from fairdesk.engine.table.inference.names import words_of
from fairdesk.jobs.declaration import Job

_MOST_OUTCOMES = 12
_COMBINED = "Race and ethnicity"


def likely_decisions(table: Table, job: Job) -> list[Guess]:
    """The likeliest first."""
    usable = [c for c in table.columns if not c.set_aside and c.missing_code > 1]
    general = [table.column(name) for name in suggest(table).decision]
    pays = [c for c in dict.fromkeys([*general, *usable]) if holds_pay(c)]
    # Of starting pay and pay years later, the first is the decision.
    pays = sorted(pays, key=lambda each: any(is_later_pay(each, other) for other in pays[:8]))
    pattern = re.compile(rf"\b({job.decision_names})\b")
    named = [
        each
        for each in usable
        if job.decision_names
        and each.missing_code <= _MOST_OUTCOMES
        and pattern.search(words_of(each.name))
    ]
    named.sort(key=lambda each: (each not in general, each.missing_code))
    others = [each for each in general if each not in pays]
    ranked = pays if job.decides_pay else [*named, *others, *(() if job.decision_names else pays)]
    return [
        Guess(each.name, "its name suggests pay" if each in pays else "it looks like an outcome")
        for each in dict.fromkeys(ranked)
    ]


def likely_protected(table: Table, job: Job) -> list[str]:
    """One column for each trait that the job protects, or each of its yes/no columns for race."""
    hinted = suggest(table).protected
    columns = [
        each
        for each in table.columns
        if not each.set_aside and each.missing_code > 1 and _trait(each, each.name in hinted)
    ]
    found: list[str] = []
    for topic in job.protects:
        own = [each for each in columns if topic_of(each) == topic]
        flags = [each for each in own if ticked(each) is not None]
        if topic == "race" and flags == own:
            found += [each.name for each in flags]
        elif own:
            found.append(min(own, key=lambda each: _obscurity(each, topic)).name)
    return found


def likely_count(table: Table) -> str | None:
    """A table of counts has one row for each mix of a few categories."""
    for name in suggest(table).count[:1]:
        others = [each for each in table.columns if each.name != name]
        mixes = math.prod(float(each.missing_code) for each in others if not each.set_aside)
        keys = [(each.codes, each.size) for each in others if not each.set_aside]
        if keys and mixes <= 2 * table.rows and combine(keys, table.rows)[1] == table.rows:
            return name
    return None


def likely_slices(table: Table, plan: Plan, job: Job) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The column within which people compete, and those to break the answer down by."""
    free = [
        each
        for each in table.columns
        if plan.role(each.name) in (None, "justified", "unreviewed") and each.missing_code > 1
        if each.kind == "date" or 2 * each.missing_code <= table.rows
        if not topic_of_name(each.name) and each.missing.mean() < 0.5
    ]

    def first(pattern: str) -> list[str]:
        # Alternatives are listed with the likeliest first.
        tests = (re.compile(rf"\b({words})\b") for words in pattern.split("|") if words)
        return [c.name for test in tests for c in free if test.search(words_of(c.name))][:1]

    by = dict.fromkeys(name for pattern in job.by_names for name in first(pattern))
    return tuple(first(job.pool_names)), tuple(by)


def one_race_column(table: Table, plan: Plan) -> Combine | RaceAndEthnicity | None:
    """How the protected columns for race and ethnicity could be made one."""
    own = [table.column(name) for name in plan.protected if name in table.names]
    topics = {each: topic_of(each) for each in own if not each.made_from}
    columns = [each for each, topic in topics.items() if topic in ("race", "ethnicity")]
    edit: Combine | RaceAndEthnicity | None = None
    if len(columns) > 1 and all(ticked(each) is not None for each in columns):
        edit = Combine(_COMBINED, tuple(each.name for each in columns))
    elif races := [each for each in columns if topics[each] == "race" and not each.ordered]:
        # The ethnicity need not have been ticked.
        others = [c for c in (*own, *table.columns) if topic_of_name(c.name) == "ethnicity"]
        if others := [each for each in others if hispanic(each) is not None]:
            edit = RaceAndEthnicity(_COMBINED, (races[0].name, others[0].name))
    return None if _COMBINED in table.names else edit


def _trait(column: Column, hinted: bool) -> bool:
    if not column.ordered and column.missing_code > MOST_GROUPS:
        return False
    if topic_of_name(column.name):
        return not re.search(r"\b(birth\w*|born|yob|co|observed)\b", words_of(column.name))
    # Values such as "female" under a name that says nothing, and not under "officer sex".
    return hinted and not column.ordered and " " not in words_of(column.name)


def _obscurity(column: Column, topic: str) -> tuple[bool, int]:
    """Labels are better than codes, exact ages than bands, and a plain name than a long one."""
    coded = column.ordered or all(label.isdigit() for label in column.labels)
    return coded != (topic == "age"), len(words_of(column.name).split())
