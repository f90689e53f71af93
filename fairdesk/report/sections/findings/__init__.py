"""The search for hidden gaps, as the report and the window tell it."""

from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, details
from fairdesk.report.messages import Vocabulary, fixed, say
from fairdesk.report.sections.findings.detail import evidence, note, opening
from fairdesk.report.sections.findings.overview import (
    addition,
    decomposition_blocks,
    detectable_blocks,
    warnings,
)
from fairdesk.report.sections.findings.sentences import (
    fewest,
    finding_key,
    finding_sentence,
    finding_title,
)

__all__ = ["SECTIONS", "finding_key", "finding_sentence", "finding_title"]

MOST_WITH_EVIDENCE = 4

METHOD = (
    "Every protected group was compared with its reference, both ways, and every combination of up "
    "to three groups with everyone else: in the whole table, and in each context that one or two "
    "conditions on other columns describe. The bar for a finding allows for all of those "
    "comparisons, so that where nobody is treated worse, chance yields any finding in at most one "
    "audit in twenty.",
    "People count as alike when they are so in the ordinary columns and in the other "
    "protected columns. That is judged by regression helped by boosted decision trees, so that a "
    "threshold or an and/or rule is not mistaken for a gap. A decision that is an amount is tested "
    "by its ranks and reported in its own units.",
    "A gap is said to run through a column only if the group differs in it and it bears on the "
    "decision. The whole gap is split by allowing for nothing, then for the accepted and the other "
    "protected columns, then for every column.",
)


def build(result: Result) -> list[Block]:
    output, words = result.get(FINDINGS), Vocabulary.of(result)
    if output is None:
        return []
    blocks: list[Block] = [addition(result), *warnings(result)]
    for number, finding in enumerate(output.findings, 1):
        title = say("{number}. {title}", number=fixed(number), title=finding_title(finding, words))
        blocks += [Heading(title, 2, fewest(finding)), *opening(finding, result)]
        blocks += note(finding, result)
        blocks += details(evidence(finding, result), number > MOST_WITH_EVIDENCE)
    if split := decomposition_blocks(result):
        blocks += [Heading("Where each gap comes from"), *split]
    return [*blocks, Heading("What the search could have missed"), *detectable_blocks(result)]


def _summary(result: Result) -> list[Paragraph]:
    output, words = result.get(FINDINGS), Vocabulary.of(result)
    if output is None:
        return []
    strongest = output.findings[:MOST_WITH_EVIDENCE]
    return [Paragraph(finding_sentence(each, words)) for each in strongest] or [addition(result)]


SECTIONS = (Section("findings", "Hidden gaps", build, _summary, METHOD),)
