"""The findings, as the report and the Findings page tell them."""

from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Section, details
from fairdesk.report.sections.findings.detail import evidence, note, opening
from fairdesk.report.sections.findings.overview import (
    decomposition_blocks,
    detectable_blocks,
    verdict,
    warnings,
)
from fairdesk.report.sections.findings.sentences import (
    fewest,
    finding_key,
    finding_sentence,
    finding_title,
)
from fairdesk.report.sections.findings.summary import summary

__all__ = ["SECTION", "SECTIONS", "finding_key", "finding_sentence"]

MOST_WITH_EVIDENCE = 4

METHOD = (
    "Every protected group, and every intersection of up to three, was compared with everyone "
    "else: in the whole table, and in each context that one or two conditions on other columns "
    "describe. The bar for a finding allows for all of those comparisons, so that where nobody is "
    "treated worse, chance yields any finding in at most one audit in twenty.",
    "People count as comparable when they are alike in the ordinary columns and in the other "
    "protected columns. That is judged by regression helped by boosted decision trees, so that a "
    "threshold or an and/or rule is not mistaken for a gap. A decision that is an amount is tested "
    "by its ranks and reported in its own units.",
    "A column is named as a proxy only if the group differs in it and it bears on the decision. "
    "The raw gap is split by allowing for nothing, then for the justified and the other protected "
    "columns, then for every column.",
)


def build(result: Result) -> list[Block]:
    output = result.get(FINDINGS)
    if output is None:
        return []
    blocks: list[Block] = [*details([verdict(result)], bool(output.findings)), *warnings(result)]
    for number, finding in enumerate(output.findings, 1):
        blocks.append(Heading(f"{number}. {finding_title(finding)}", 2, fewest(finding)))
        blocks += [*opening(finding, result), *note(finding, result)]
        blocks += details(evidence(finding, result), number > MOST_WITH_EVIDENCE)
    return [
        *blocks,
        Heading("Where each gap comes from"),
        *decomposition_blocks(result),
        Heading("What could have been missed"),
        *detectable_blocks(result),
    ]


SECTION = Section("findings", "Findings", build, summary, METHOD)
SECTIONS = (SECTION,)
