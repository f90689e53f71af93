"""How rules and their parts are worded."""

from collections.abc import Sequence
from dataclasses import replace

from fairdesk.engine.methods.rules import Rule
from fairdesk.engine.study import Outcome
from fairdesk.report.blocks import Table
from fairdesk.report.numbers import percent
from fairdesk.report.words import conditions_text, listing

QUALITY = (
    "Quality is the share of a rule's people who got its outcome, pulled towards even odds when "
    "they are few."
)
SCORE = (
    "Score adds up the influence on the decision of the columns that the rule cannot do without; "
    "higher is more suspect, if its context is confirmed."
)


def outcome_label(outcome: Outcome, code: int) -> str:
    return outcome.classes.labels[code] + (" (good)" if outcome.good_classes[code] else "")


def outcome_text(outcome: Outcome, code: int) -> str:
    return f"{outcome.name} is {outcome.classes.labels[code]}"


def rule_text(rule: Rule, outcome: Outcome) -> str:
    then = outcome_text(outcome, rule.outcome)
    if not rule.conditions:
        return f"if no rule above fits, then {then}"
    return f"if {conditions_text(rule.conditions)}, then {then}"


def share(part: float, whole: float) -> float | None:
    return part / whole if whole else None


def share_text(part: float, whole: float) -> str:
    return percent(share(part, whole))


def obscuring_text(names: Sequence[str]) -> str:
    return (
        "To obscure a column is to change it as little as possible, so that it no longer says "
        f"anything about {listing(names)}."
    )


def capped(table: Table, most: int) -> Table:
    if len(table.rows) <= most:
        return table
    note = f"The first {most} of {len(table.rows):,} are listed."
    return replace(table, rows=table.rows[:most], note=f"{note} {table.note}".strip())
