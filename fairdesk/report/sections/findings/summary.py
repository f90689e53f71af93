"""The findings for page one: a paragraph for each group, with its gap's parts side by side."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.methods.findings.model import Finding
from fairdesk.engine.result import Result
from fairdesk.engine.study import Study
from fairdesk.report.blocks import Paragraph
from fairdesk.report.numbers import spell
from fairdesk.report.sections.findings.detail import is_unreviewed, unsettled_parts
from fairdesk.report.sections.findings.overview import giveaways, largest_gap, verdict, warnings
from fairdesk.report.sections.findings.sentences import (
    MOST_NAMED,
    fewest,
    finding_sentence,
    gap_text,
    leading,
    level_text,
    route,
    weight,
)
from fairdesk.report.words import gap_style, group_text, listing

MOST_TOLD = 3
MOST_QUESTIONS = 4
# Parts that add up to more than this multiple of the raw gap are being offset by another.
OVERSHOOT = 1.05


def summary(result: Result) -> list[Paragraph]:
    output = result.get(FINDINGS)
    if output is None:
        return []
    stories = _stories(output.findings)
    # Where some must go untold, there has to be room left to name them.
    told = MOST_TOLD - (len(stories) > MOST_TOLD)
    return [
        verdict(result),
        *(Paragraph(_told(own, result), people=fewest(own[0])) for own in stories[:told]),
        *_untold(stories[told:]),
        *largest_gap(result),
        *(Paragraph(each.fact, "warning") for each in giveaways(result)),
        *warnings(result),
        *_questions(result),
    ]


def _stories(findings: Sequence[Finding]) -> list[list[Finding]]:
    """The findings about the same people, together. The one that the verdict names comes first."""
    stories: dict[tuple[Group, tuple[Condition, ...]], list[Finding]] = {}
    for each in sorted(findings, key=lambda each: each is not leading(findings)):
        stories.setdefault((each.group, each.context), []).append(each)
    return list(stories.values())


def _told(story: Sequence[Finding], result: Result) -> str:
    first, study = story[0], result.study
    if any((each.gap.value or 0) <= 0 for each in story):
        return " ".join(finding_sentence(each, study) for each in story)
    if first.context:
        return (
            f"{finding_sentence(first, study)} The gap is {gap_text(first.gap, study)}, but one "
            "that a search picks out tends to be overstated."
        )
    who, own, others = group_text(first.group), first.members, first.others
    levels = f"Of {who}, {level_text(own, study)} had a good outcome, against "
    if study.outcome.numeric:
        levels = f"For {who}, {study.outcome.name} averaged {level_text(own, study)}, against "
    levels += f"{level_text(others, study)} for everyone else"
    raw = ((others.level.value or 0) - (own.level.value or 0)) * study.outcome.sign
    if first.kind == "unresolved":
        parts = unsettled_parts(first, result)
        return f"{levels}: a gap of {gap_text(first.gap, study)}. {parts}".strip()
    parts = ", and ".join(_part(each, study) for each in sorted(story, key=weight))
    sizes = [each.gap.value or 0 for each in story]
    offset = sum(sizes) > raw * OVERSHOOT
    if max(sizes) <= raw and not offset:
        return f"{levels}: a gap of {spell(raw, gap_style(study.outcome))}. Of this, {parts}."
    hidden = " Other differences work in the group's favour, and hide some of this." * offset
    return f"{levels}. Behind these totals, a gap of {parts}.{hidden}"


def _part(finding: Finding, study: Study) -> str:
    size = gap_text(finding.gap, study)
    if finding.kind == "direct":
        return f"{size} remains between comparable people (a direct gap)"
    if finding.kind == "explained":
        return f"{size} is explained by {listing(finding.through[:MOST_NAMED])}, accepted as fair"
    return f"{size} runs {route(finding)}"


def _untold(stories: Sequence[Sequence[Finding]]) -> Iterator[Paragraph]:
    if groups := list(dict.fromkeys(group_text(story[0].group) for story in stories)):
        named = listing([*groups[:MOST_TOLD], *(["others"] if groups[MOST_TOLD:] else [])])
        yield Paragraph(f"Further findings concern {named}.")


def _questions(result: Result) -> Iterator[Paragraph]:
    proxies = (each for each in result[FINDINGS].findings if each.kind == "proxy")
    columns = dict.fromkeys(
        name
        for each in proxies
        for name in each.through[:MOST_NAMED]
        if is_unreviewed(name, result)
    )
    if columns:
        yield Paragraph(
            f"Is {listing([*columns][:MOST_QUESTIONS], 'or')} a fair basis for the decision? If "
            "so, that part of the gap is explained; if not, the column stands in for the group."
        )
