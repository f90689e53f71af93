"""Which columns stand in for a protected one, and whether the decision leans on them."""

from fairdesk.engine.methods.proxies import INFLUENCE, PROXIES
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, details
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.proxies.distributions import distribution_chart
from fairdesk.report.sections.proxies.influence import (
    curve_chart,
    hiding_paragraph,
    influence_chart,
    influence_table,
    model_paragraphs,
)
from fairdesk.report.sections.proxies.leakage import leakage_blocks
from fairdesk.report.sections.proxies.stand_ins import (
    answer,
    question,
    stand_in_table,
)

LEADING_ROWS, MOST_BARS, MOST_CURVES, MOST_DISTRIBUTIONS = 4, 8, 4, 2


def _build(result: Result) -> list[Block]:
    proxies, influences = result.get(PROXIES), result.get(INFLUENCE)
    words = Vocabulary.of(result)
    blocks: list[Block] = []
    if proxies:
        for name in result.study.protected:
            blocks += [Heading(question(words, name)), answer(result, name)]
            if influences:
                blocks.append(hiding_paragraph(result, name))
            strongest = [each for each in proxies.of(name) if each.established]
            if proxies.of(name):
                table = stand_in_table(result, name)
                shown = min(len(strongest), LEADING_ROWS)
                blocks += details([table.leading_with(shown)], not shown)
            charts = (
                distribution_chart(words, proxies, each) for each in strongest[:MOST_DISTRIBUTIONS]
            )
            blocks += details(charts)
    if influences:
        blocks += [Heading("The influence of each column"), *model_paragraphs(result, not proxies)]
        blocks.append(influence_chart(words, influences, MOST_BARS))
        if telling := [entry for entry in influences.entries if entry.loss.accuracy_loss]:
            blocks += details([curve_chart(words, telling[:MOST_CURVES])])
        blocks += details([influence_table(words, influences)])
    if proxies:
        blocks += details([Heading("What obscuring hides"), *leakage_blocks(words, proxies)])
    return blocks


def _summary(result: Result) -> list[Paragraph]:
    proxies = result.get(PROXIES)
    if proxies is None:
        return []
    names = [name for name in result.study.protected if proxies.of(name)]
    return [Paragraph(answer(result, name).text) for name in names]


SECTIONS = (
    Section(
        "proxies",
        "Proxies and influence",
        _build,
        _summary,
        method=(
            "To obscure a column is to give every group the same spread of its values with the "
            "least change. Numbers keep their order within each group; categories keep as many "
            "people as they can. A column stands in for a protected one if, on people not used to "
            "learn from, it tells a member of some group from one of its reference at least "
            "55% of the time, and more often than chance would once every column and group is "
            "allowed for.",
            "A column's influence is the accuracy that a model of the decision loses, on people "
            "it never saw, when the whole table is obscured with respect to that column (Adler "
            "and others). Obscuring by meaningless groups also moves a few people, so that loss "
            "is measured on five shuffles and taken off. Influence describes a model that "
            "imitates the decisions; it does not show what whoever made them had in mind.",
        ),
    ),
)
