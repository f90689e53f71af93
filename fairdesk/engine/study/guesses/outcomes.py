"""Which outcomes are good, which bad, and which neither."""

import re
from dataclasses import dataclass
from typing import Literal

from fairdesk.engine.study.guesses.later import holds_pay
from fairdesk.engine.study.outcome import MOST_DECISION_VALUES
from fairdesk.engine.table.derive import ticked
from fairdesk.engine.table.inference.names import words_of
from fairdesk.engine.table.model import Column, Table
from fairdesk.engine.wording import quoted

Side = Literal["good", "bad"]

_NEITHER = re.compile(
    r"\b(withdr[ae]w\w*|incomplete\w*|pending|cancell?ed|abandoned|duplicate|no show|on hold"
    r"|in (progress|process|review)|under review|undecided|not (yet )?decided|purchased loan"
    r"|offer declined|declined offer|(candidate|applicant) declined|dropped out)\b"
)
_BAD = re.compile(
    r"\b(den(y|ied|ial)|reject\w*|refus\w+|declined?|fail\w*|bad|unsuccessful|terminat\w+|fired"
    r"|dismiss\w+|laid off|lay ?offs?|rif|redundan\w+|let go|search\w*|frisk\w*|arrest\w*"
    r"|stopped|flagged|detained|convicted|struck|suspended|default(ed)?|turned down|abgelehnt)\b"
)
_GOOD = re.compile(
    r"\b(approv\w+|accept\w*|admit\w*|admission|hired?|promot\w+|grant(ed)?|originated|funded"
    r"|pass(ed)?|good|successful|retained|kept|callback|shortlisted|offer(ed)?|released|bonus)\b"
)
_LAST_STEP = re.compile(r"\b(hired|promoted)\b")
_NEGATION = re.compile(r"\b(not|no|non|never)\b")
_LOWER = re.compile(r"\b(risk|interest|apr|spread|price|fees?|costs?|premium|sentence|bail|fine)\b")
_HIGHER = re.compile(r"\b(score|rating|marks?|grade|raise)\b")
_RISK = re.compile(r"\b(risk|recid\w*)\b")


@dataclass(frozen=True)
class OutcomeGuess:
    favourable: tuple[str, ...] = ()
    better: Literal["higher", "lower"] | None = None
    # What follows "because".
    reason: str = ""


def neither(decision: Column) -> tuple[str, ...]:
    """The values that say that no decision was reached."""
    labels = decision.labels[:MOST_DECISION_VALUES]
    found = tuple(label for label in labels if _NEITHER.search(words_of(label)))
    return found if len(labels) - len(found) > 1 else ()


def good_outcome(table: Table, decision: Column, chosen: Side | None = None) -> OutcomeGuess:
    """`chosen` is what a bare yes means in this job. Where nothing tells, there is no guess."""
    name = words_of(decision.name)
    if decision.ordered and decision.missing_code > 2:
        return _amount(table, decision, name)
    if decision.missing_code > MOST_DECISION_VALUES:
        return OutcomeGuess()
    skipped = neither(decision)
    labels = [each for each in decision.as_categories().labels if each not in skipped]
    answers = Column.of_labels(decision.name, decision.codes[:0], labels)
    if (yes := ticked(answers)) is not None:
        # To be "selected" is good or bad by the job alone.
        side = _side(name) or chosen
        meant = [label for label, tick in zip(answers.labels, yes, strict=False) if tick]
        good = [label for label in labels if (label in meant) == (side == "good")]
        reason = f'{quoted(meant)} under "{decision.name}" reads as the {side} outcome'
        return _some(good if side else [], labels, reason)
    sides = {label: _side(words_of(label), chosen) for label in labels}
    if good := [label for label in labels if sides[label] == "good"]:
        # Of the steps on the way, only the last is the good outcome.
        good = [label for label in good if _LAST_STEP.search(words_of(label))] or good
        return _some(good, labels, f"{quoted(good)} reads as good news for the person")
    if bad := [label for label in labels if sides[label] == "bad"]:
        good = [label for label in labels if label not in bad]
        return _some(good, labels, f"{quoted(bad)} reads as bad news for the person")
    low = [label for label in labels if words_of(label) in ("low", "low risk")]
    if about_risk(table, decision):
        return _some(low, labels, "it looks like a rating of risk")
    return OutcomeGuess()


def _amount(table: Table, decision: Column, name: str) -> OutcomeGuess:
    if holds_pay(decision):
        return OutcomeGuess(better="higher", reason="it looks like pay")
    if _LOWER.search(name):
        return OutcomeGuess(better="lower", reason="it looks like a cost, a penalty or a risk")
    if _HIGHER.search(name) and about_risk(table, decision):
        return OutcomeGuess(better="lower", reason="it looks like a rating of risk")
    if _HIGHER.search(name):
        return OutcomeGuess(better="higher", reason="it looks like a mark for merit")
    return OutcomeGuess()


def about_risk(table: Table, decision: Column) -> bool:
    texts = (*table.names, *decision.labels)
    return "credit" not in words_of(decision.name) and any(_RISK.search(words_of(t)) for t in texts)


def _side(words: str, chosen: Side | None = None) -> Side | None:
    if words.startswith("approved"):
        return "good"
    side: Side | None = "bad" if _BAD.search(words) else "good" if _GOOD.search(words) else None
    side = side or (chosen if "selected" in words else None)
    if side and _NEGATION.search(words):
        return "bad" if side == "good" else "good"
    return side


def _some(good: list[str], labels: list[str], reason: str) -> OutcomeGuess:
    return (
        OutcomeGuess(tuple(good), None, reason) if 0 < len(good) < len(labels) else OutcomeGuess()
    )
