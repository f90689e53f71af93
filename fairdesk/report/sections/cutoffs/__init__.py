"""The report's section on a score: its cut-offs, how well it predicts, and alternatives."""

from collections.abc import Iterator

from fairdesk.engine.methods.cutoffs import CUTOFFS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, details
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.cutoffs import alternatives, curves, prediction


def _build(result: Result) -> Iterator[Block]:
    found, words = result.get(CUTOFFS), Vocabulary.of(result)
    if found is None or not (lead := curves.leading(found)):
        return
    pair = [lead, found.of(lead.reference)]
    yield Paragraph(curves.in_use(found, words))
    places = curves.coarse(found, pair, result.plan.reporting.smallest_cell)
    yield from details([curves.chart(found, pair, "rate", words, places)] * (len(places) > 1))
    if found.has_outcome:
        yield from prediction.blocks(found, pair, words)
    yield Heading("Is there a less discriminatory alternative?")
    yield from alternatives.blocks(found, words, lead.group[0][0])


SECTIONS = (
    Section(
        "cutoffs",
        "The score and its cut-off",
        lambda result: tuple(_build(result)),
        method=(
            "AUC is the chance that someone who merited the good outcome has a better score than "
            "someone who did not, with DeLong's interval. Validity is balanced accuracy: the "
            "average of the shares rightly decided among those who merited each outcome.",
            "Alternatives are other cut-offs, and other weights that fill as many places, always "
            "the same for every group. One random half of the people chooses one. It is called "
            "better only if, on the other half, it raises the impact ratio beyond chance, seems no "
            "less valid, and is shown to lose under one point of validity.",
        ),
        in_brief=True,
    ),
)
