"""Which findings are new, gone or changed between two audits with the same plan."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.methods.findings.model import Finding
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph, Row, Table
from fairdesk.report.messages import Message, Vocabulary, fixed, name, say, sentences
from fairdesk.report.numbers import Number
from fairdesk.report.sections.findings import finding_key, finding_title
from fairdesk.report.sections.findings.sentences import KIND_NAMES

Status = Literal["new", "gone", "changed", "much the same"]
_ORDER: tuple[Status, ...] = ("new", "changed", "gone", "much the same")


@dataclass(frozen=True)
class Change:
    status: Status
    before: Finding | None
    after: Finding | None
    how: str = ""


def changes(before: Sequence[Finding], after: Sequence[Finding], words: Vocabulary) -> list[Change]:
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
                how = sentences(*_differences(earlier, later, words))
                found.append(Change("changed" if how else "much the same", earlier, later, how))
    found += [Change("new", None, each) for each in new]
    found += [Change("gone", each, None) for each in old]
    return sorted(found, key=lambda change: _ORDER.index(change.status))


def _place(finding: Finding) -> object:
    context = {(c.column, c.op, c.op in ("<=", ">") or c.value) for c in finding.context}
    return set(finding.group), context


def _differences(before: Finding, after: Finding, words: Vocabulary) -> Iterator[Message]:
    if before.kind != after.kind:
        yield say("It was listed as “{kind}”.", kind=name(KIND_NAMES[before.kind]))
    elif before.through[:1] != after.through[:1] and before.through:
        yield say("It ran mainly through {column}.", column=words.column(before.through[0]))
    if set(before.context) != set(after.context):
        yield say("It was where {conditions}.", conditions=words.where(before.context))
    old, new = before.gap, after.gap
    if old.differs_from(new):
        grown = (new.value or 0) > (old.value or 0)
        yield say("The gap has grown." if grown else "The gap has shrunk.")


def change_blocks(before: Result, after: Result) -> list[Block]:
    then, now = Vocabulary.of(before), Vocabulary.of(after)
    found = changes(before[FINDINGS].findings, after[FINDINGS].findings, then)
    old, new = name(before.study.table.name), name(after.study.table.name)
    if not found:
        return [
            Paragraph(say("Neither {new} nor {old} has any finding.", new=new, old=old), "lead")
        ]

    def gap(finding: Finding | None, words: Vocabulary) -> Number:
        return words.gap(finding.gap) if finding else words.gap(None, "not found")

    told = any(change.how for change in found)
    rows = tuple(
        Row(
            (
                change.status.capitalize(),
                finding_title(finding, now if change.after else then),
                gap(change.before, then),
                gap(change.after, now),
                *[change.how] * told,
            )
        )
        for change in found
        if (finding := change.after or change.before)
    )
    fresh, changed, gone, same = (
        fixed(sum(change.status == status for change in found)) for status in _ORDER
    )
    lead = say(
        "Findings in {new}, against {old}: {fresh} new, {changed} changed, {gone} gone and {same} "
        "much the same.",
        new=new,
        old=old,
        fresh=fresh,
        changed=changed,
        gone=gone,
        same=same,
    )
    return [
        Paragraph(lead, "lead"),
        Table(
            "Findings, then and now",
            ("Change", "Finding", "Gap then", "Gap now", *["What changed"] * told),
            rows,
            "A gap has grown or shrunk only where the difference is beyond chance. A finding that "
            "is gone was not established this time, which does not prove that the gap has closed.",
        ),
    ]
