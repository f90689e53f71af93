"""Finds the columns that were set after the decision, or that restate it."""

import re
from collections.abc import Sequence

import numpy as np

from fairdesk.engine.arrays import Mask
from fairdesk.engine.plan import Plan
from fairdesk.engine.study.giveaways import PEOPLE_PER_VALUE
from fairdesk.engine.study.guesses.rows import Reasons, Rows, determines
from fairdesk.engine.table.derive import ticked
from fairdesk.engine.table.inference.names import names_pay, words_of
from fairdesk.engine.table.model import Column

_ENDINGS = r"den(ial|y|ied)|reject\w*|declin\w+|refusal|terminat\w+|exit|leaving|dismissal|layoff"
_EARLIER = re.compile(r"\b(priors?|previous|prev|past|history|hist|before|former|last|ever|old)\b")
_LATER_OUTCOME = re.compile(
    r"\b(recid\w*|re ?offen\w+|re ?arrest\w*|reconvict\w*|defaulted|charged off|repaid"
    r"|contraband|(weapons?|drugs?) found)\b"
)
_BY_NAME = {
    rf"\b({_ENDINGS}) (reasons?|codes?)\b|\breasons? (for |of )?({_ENDINGS})\b": (
        "by its name, it is the reason given for the decision"
    ),
    _LATER_OUTCOME.pattern: "by its name, it says what happened afterwards",
    r"\b(subsequent|afterwards|later|follow ?up|next year)\b": "its name says that it came later",
}
# These follow a yes or a no, but may be settled before an amount such as a price.
_AFTER_YES_OR_NO = {
    r"\b(severance|interest rate|rate spread|(loan|closing) costs|origination (charges|fees?)"
    r"|points and fees|discount points|lender credits|purchaser|hoepa|offer accepted)\b": (
        "by its name, it is a cost or a term that follows the decision"
    ),
}
_RESULT = re.compile(r"\b(status|stage|outcome|result|decision|disposition|verdict|reason)\b")
_PLACEHOLDER = re.compile(r"n\.?a\.?|not applicable|exempt|-+", re.IGNORECASE)
_PAY = re.compile(
    r"\b(b|beg|begin|start|cur|curr|ln|log|base|avg)?sal(ary|aries|now|beg(in)?)?\b|wages?\b|\bearn"
)
_SEARCH = re.compile(r"\b(search(ed)?|frisk(ed)?)\b")
_AFTER_A_SEARCH = {
    r"^(arrest(ed| made)?|(citation|warning|summons) issued|(stop )?outcome)$": (
        "by its name, it says how the stop ended, which a search can settle"
    ),
}
_FIRST = re.compile(
    r"\b(b|beg\w*|start\w*|init\w*|entry|first|hire|hiring) ?(sal|pay|wage)|\bsalbeg"
)
_NOW = re.compile(r"\b(now|current|present|today|final|latest|new)\b")
# A column with more values than this that settles the decision is the test behind it.
_MOST_GRADES = 20
# So many filled cells would be expected among the others, were the column there beforehand.
_FEWEST_EXPECTED = 10
_STRAY_SHARE = 0.02
_CLOSE_CORRELATION = 0.75


def later_columns(rows: Rows, plan: Plan, names: Sequence[str]) -> Reasons:
    if plan.decision is None:
        return {}
    decision = rows.column(plan.decision)
    names = [name for name in names if name not in decision.made_from]
    patterns = _BY_NAME if plan.better else _BY_NAME | _AFTER_YES_OR_NO
    if _SEARCH.search(words_of(decision.name)):
        patterns = patterns | _AFTER_A_SEARCH
    found = {name: reason for name in names if (reason := _by_name(name, patterns))}
    events = [name for name in found if _LATER_OUTCOME.search(words_of(name))]
    events += [name for name in (plan.actual or ())[:1] if _LATER_OUTCOME.search(words_of(name))]
    found |= _following(rows, events, [name for name in names if name not in found])
    if plan.better:
        reason = f'it looks like the same pay as "{decision.name}", measured later'
        found |= {name: reason for name in names if is_later_pay(rows.column(name), decision)}
    elif plan.favourable:
        good = np.isin(decision.codes, [decision.code_of_typed(v) for v in plan.favourable])
        found = _restating(rows, decision, good, names) | found
        for name in names:
            filled = _filled(rows.column(name))
            for side, word in ((good, "good"), (~good, "bad")):
                if filled is not None and _only_among(rows, filled, side):
                    found[name] = f"it is filled in only where the outcome was {word}"
    return dict(sorted(found.items()))


def holds_pay(column: Column) -> bool:
    """Also under a clipped name, such as "begsal" or "lnwage"."""
    named = names_pay(column.name) or _PAY.search(words_of(column.name))
    return column.kind == "number" and bool(named)


def is_later_pay(column: Column, decision: Column) -> bool:
    words, own = words_of(column.name), words_of(decision.name)
    if not (holds_pay(column) and holds_pay(decision)):
        return False
    if _EARLIER.search(words) or _FIRST.search(words):
        return False
    year, own_year = (re.search(r"\b(19|20)?\d\d\b", each) for each in (words, own))
    if year and own_year and len(year[0]) == len(own_year[0]) == 4:
        return year[0] > own_year[0]
    if not (year or _NOW.search(words) or _FIRST.search(own)):
        return False
    rise = column.floats() - decision.floats()
    return bool((rise > 0).sum() > 4 * (rise < 0).sum())


def _by_name(name: str, patterns: dict[str, str]) -> str:
    words = words_of(name)
    if _EARLIER.search(words):
        return ""
    return next((reason for pattern, reason in patterns.items() if re.search(pattern, words)), "")


def _filled(column: Column) -> Mask | None:
    """None where every row is filled in."""
    filled = ~column.missing
    if len(column.labels) <= 100:
        for code, label in enumerate(column.labels):
            if _PLACEHOLDER.fullmatch(label):
                filled &= ~column.holds(code)
    return None if filled.all() else filled


def _only_among(rows: Rows, marked: Mask, side: Mask) -> bool:
    """Whether hardly anyone off this side is marked, though many would be by chance."""
    inside, size = rows.people_in(marked & side), rows.people_in(side)
    expected = inside / max(size, 1) * (rows.people - size)
    stray = rows.people_in(marked) - inside
    return bool(min(expected, inside) >= _FEWEST_EXPECTED and stray <= _STRAY_SHARE * expected)


def _following(rows: Rows, events: Sequence[str], names: Sequence[str]) -> Reasons:
    """The details of a later event, such as the charge for a new offence."""
    found: Reasons = {}
    for event in map(rows.column, events):
        if (yes := ticked(event)) is None:
            continue
        happened = yes[event.codes]
        for column in (rows.column(name) for name in names if name not in found):
            filled = _filled(column)
            if filled is not None and _only_among(rows, filled, happened):
                found[column.name] = f'it is filled in only after "{event.name}", a later event'
            elif filled is None and _goes_with(rows, column, happened):
                found[column.name] = f'it nearly repeats "{event.name}", a later event'
    return found


def _goes_with(rows: Rows, column: Column, happened: Mask) -> bool:
    if not column.ordered and column.missing_code != 2:
        return False
    values = column.floats() if column.ordered else column.codes
    (own, both), (_, other) = np.cov(values, happened, aweights=rows.counts, bias=True)
    return bool(own * other > 1e-18 and both**2 >= _CLOSE_CORRELATION**2 * own * other)


def _restating(rows: Rows, decision: Column, good: Mask, names: Sequence[str]) -> Reasons:
    """A column that settles the decision may be the very test in question, so its name decides."""
    own = set(words_of(decision.name).split())
    found: Reasons = {}
    for name in names:
        words, size = words_of(name), rows.table.column(name).missing_code
        akin = _RESULT.search(words) or any(len(word) > 3 for word in own & set(words.split()))
        few = size <= _MOST_GRADES and rows.people >= PEOPLE_PER_VALUE * size
        if akin and few and determines(rows.column(name), good):
            found[name] = f'it restates "{decision.name}": knowing it tells the outcome'
    results = [each for each in (decision.name, *found) if " " in words_of(each)]
    for name in (name for name in names if name not in found):
        words = words_of(name)
        like = [each for each in results if words.endswith(f" {words_of(each)}")]
        if like and not _EARLIER.search(words):
            found[name] = f'by its name, it is another result of the same kind as "{like[0]}"'
    return found
