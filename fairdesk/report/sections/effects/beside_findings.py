"""Says why the graph's direct gap and that of the findings differ, where they do."""

from collections.abc import Iterator

from fairdesk.engine.methods.effects import Comparison
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Bullets, Paragraph
from fairdesk.report.numbers import spell
from fairdesk.report.sections.effects.phrases import fewest, names
from fairdesk.report.words import gap_style


def beside_findings(result: Result, comparison: Comparison) -> Iterator[Block]:
    findings, gap = result.get(FINDINGS), comparison.direct.weighted.gap
    if findings is None:
        return
    theirs = next(
        (
            each.gap.value
            for each in findings.findings
            if each.kind == "direct" and each.group == comparison.group and not each.context
        ),
        None,
    )
    reasons = list(_differences(result, comparison))
    declared = gap.interval is not None and gap.interval[0] > 0
    if theirs is None:
        if not declared:
            return
        start = "The findings name no direct gap for this whole group."
        reasons.insert(0, "They ask for stronger evidence, to allow for every group they try.")
    elif declared and gap.interval and gap.interval[0] <= theirs <= gap.interval[1]:
        return
    else:
        size = spell(theirs, gap_style(result.study.outcome))
        start = f"The findings put this group's direct gap at {size}."
    yield Paragraph(f"{start} The two methods differ in these ways:", people=fewest(comparison))
    yield Bullets(tuple(reasons))


def _differences(result: Result, comparison: Comparison) -> Iterator[str]:
    study = result.study
    if len(study.grouping(comparison.column).labels) > 2:
        yield f"They compare the group with everyone else, not with {comparison.reference} alone."
    held = {comparison.column, *comparison.direct.partition.columns}
    if others := [column.name for column in study.columns if column.name not in held]:
        yield (
            f"They also hold {names(others)} fixed. A column that gives the group away narrows "
            "the comparison to the people whom it does not."
        )
    yield (
        "They compare people through a model, and lean on those among whom both groups are "
        "common. Here people are matched: those with a match count equally, the rest not at all."
    )
