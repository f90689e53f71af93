"""Which findings are new, gone or changed between two audits with the same plan."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.methods.findings.model import Finding
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph, Row, Table
from fairdesk.report.numbers import Number
from fairdesk.report.sections.findings import finding_key, finding_title
from fairdesk.report.sections.findings.sentences import KIND_NAMES
from fairdesk.report.words import conditions_text, gap_style, listing

Status = Literal["new", "gone", "changed", "much the same"]
_ORDER: tuple[Status, ...] = ("new", "changed", "gone", "much the same")


@dataclass(frozen=True)
class Change:
    status: Status
    before: Finding | None
    after: Finding | None
    how: str = ""


def changes(before: Sequence[Finding], after: Sequence[Finding]) -> list[Change]:
    old, new, found = list(before), list(after), []
    # The closest likeness first: the same finding, then a moved threshold, then another kind.
    likenesses: tuple[Callable[[Finding], object], ...] = (
        finding_key,
        lambda finding: (finding.kind, _place(finding)),
        _place,
    )
    for likeness in likenesses:
        for later in list(new):
            earlier = next((each for each in old if likeness(each) == likeness(later)), None)
            if earlier:
                old.remove(earlier)
                new.remove(later)
                how = _difference(earlier, later)
                found.append(Change("changed" if how else "much the same", earlier, later, how))
    found += [Change("new", None, each) for each in new]
    found += [Change("gone", each, None) for each in old]
    return sorted(found, key=lambda change: _ORDER.index(change.status))


def _place(finding: Finding) -> object:
    context = {(c.column, c.op, c.op in ("<=", ">") or c.value) for c in finding.context}
    return set(finding.group), context


def _difference(before: Finding, after: Finding) -> str:
    ways = []
    if before.kind != after.kind:
        ways.append(f"it was: {KIND_NAMES[before.kind].lower()}")
    elif before.through[:1] != after.through[:1] and before.through:
        ways.append(f"it ran mainly through {before.through[0]}")
    if set(before.context) != set(after.context):
        ways.append(f"it was where {conditions_text(before.context)}")
    old, new = before.gap, after.gap
    if old.interval and new.interval and old.value is not None and new.value is not None:
        chance = math.hypot(*((high - low) / 2 for low, high in (old.interval, new.interval)))
        if abs(new.value - old.value) > chance:
            ways.append(f"the gap has {'grown' if new.value > old.value else 'shrunk'}")
    return "; ".join(ways)


def change_blocks(before: Result, after: Result) -> list[Block]:
    found = changes(before[FINDINGS].findings, after[FINDINGS].findings)
    names = f"{after.study.table.name} against {before.study.table.name}"
    if not found:
        return [Paragraph(f"{names}: neither has any finding.", "lead")]

    def gap(finding: Finding | None, result: Result) -> Number:
        style = gap_style(result.study.outcome)
        return Number.of(finding.gap, style) if finding else Number(None, style, blank="not found")

    rows = tuple(
        Row(
            (
                f"{change.status.capitalize()}{': ' if change.how else ''}{change.how}",
                finding_title(finding),
                gap(change.before, before),
                gap(change.after, after),
            )
        )
        for change in found
        if (finding := change.after or change.before)
    )
    counts = ((sum(change.status == status for change in found), status) for status in _ORDER)
    return [
        Paragraph(f"{names}: {listing(f'{n} {status}' for n, status in counts if n)}.", "lead"),
        Table(
            "Findings, then and now",
            ("Change", "Finding", "Gap then", "Gap now"),
            rows,
            "A gap has grown or shrunk only where the difference is beyond chance. A finding that "
            "is gone was not established this time, which does not prove that the gap has closed.",
        ),
    ]
