"""How many people were treated unlike their neighbours, and how many chance would flag."""

from fairdesk.engine.methods.individuals import Count, SituationTest
from fairdesk.engine.study import Outcome
from fairdesk.report.blocks import Cell, Paragraph, Row, Table
from fairdesk.report.messages import category as values
from fairdesk.report.messages import names as columns_text
from fairdesk.report.numbers import TOO_FEW, Number, count, remark, spell
from fairdesk.report.words import counted, gap_style


def headline(test: SituationTest) -> Paragraph:
    harmed, reference = test.all_harmed, test.labels[test.reference]
    if not any(each.harmed for each in test.groups):
        return Paragraph(f"The groups of {test.column} are too small to test individuals.", "lead")
    sample = "In the sample tested, " if test.sample is not None else ""
    alike = f"worse than similar people whose {test.column} is {reference}"
    if not harmed.people:
        return Paragraph(
            f"{sample}{'n' if sample else 'N'}obody is flagged as treated {alike}.", "lead"
        )
    low, high = harmed.chance_range
    verdict = (
        "so some of these are probably real" if harmed.beyond_chance else "so all could be chance"
    )
    return Paragraph(
        f"{sample}{counted(harmed.people, 'person is', 'people are')} flagged as treated {alike}. "
        f"Chance alone would flag about {harmed.by_chance:,.0f} ({low:,} to {high:,}), {verdict}.",
        "lead",
        people=harmed.people,
    )


def basis(test: SituationTest, outcome: Outcome) -> Paragraph:
    if not test.compared_on:
        alike = "There is no other column to compare people on, so everyone counts as similar."
    else:
        how = "each as far as it moves the decision" if test.distance == "causal" else "all equally"
        alike = f"Similar means close in {columns_text(test.compared_on)}, {how}."
    return Paragraph(
        f"{alike} A person is listed where their nearest neighbours in the two groups differ by "
        f"{spell(test.threshold, gap_style(outcome))} or more, and their own outcome went the same "
        "way. That is a reason to look at a case, and no proof about it.",
        "note",
    )


def counts_table(test: SituationTest) -> Table:
    rows = []
    for each in test.groups:
        is_reference = each.group[0][1] == test.labels[test.reference]
        untested = "–" if each.favoured else TOO_FEW
        cells: tuple[Cell, ...] = (
            values(each.group) + " (reference)" * is_reference,
            count(each.people),
            count(each.k) if each.k else remark(TOO_FEW),
            *_cells(each.harmed, untested),
            *_cells(each.favoured, untested),
        )
        sides = [side for side in (each.harmed, each.favoured) if side]
        beyond = any(side.beyond_chance for side in sides)
        rows.append(Row(cells, each.people, ("everyone",), beyond))
    return Table(
        f"People flagged, by {test.column}",
        (
            "Group",
            "People tested",
            "Neighbours",
            "Treated worse",
            "Worse by chance",
            "Treated better",
            "Better by chance",
        ),
        tuple(rows),
        '"By chance" is how many are flagged when the outcomes are drawn again with the group '
        "making no difference, with the range of 95% of such draws. Bold marks a count above that "
        "range. The reference group is compared with everyone else, for better treatment only.",
    )


def _cells(flagged: Count | None, untested: str) -> tuple[Number, Number]:
    if flagged is None:
        return remark(untested), remark(untested)
    return count(flagged.people), Number(flagged.by_chance, "count", flagged.chance_range)
