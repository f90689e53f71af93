"""How many people were treated unlike their neighbours, and how many chance would flag."""

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.individuals import Count, SituationTest
from fairdesk.report.blocks import Cell, Paragraph, Row, Table
from fairdesk.report.messages import Vocabulary, fixed, say, sentences
from fairdesk.report.numbers import TOO_FEW, Number, count, remark
from fairdesk.report.sections.rates.phrases import MOST_NAMED_COLUMNS, label


def reference_of(test: SituationTest) -> Group:
    return ((test.column, test.labels[test.reference]),)


def headline(test: SituationTest, words: Vocabulary) -> Paragraph:
    harmed, others = test.all_harmed, words.group(reference_of(test))
    if not any(each.harmed for each in test.groups):
        column = words.column(test.column)
        text = say("The groups of {column} are too small to test individuals.", column=column)
        return Paragraph(text, "lead")
    sample = "Only a sample was tested." if test.sample is not None else None
    if not harmed.people:
        text = say(
            "No single case stands out as treated worse than similar {others}. A gap can still "
            "run through a whole group.",
            others=others,
        )
        return Paragraph(sentences(text, sample), "lead")
    found = say(
        "{count} are flagged as treated worse than similar {others}.",
        one="{count} is flagged as treated worse than similar {others}.",
        about=harmed.people,
        count=words.counted(harmed.people),
        others=others,
    )
    chance = say(
        "Chance alone would flag {usual:about} ({usual:range}), so some of these are probably real."
        if harmed.beyond_chance
        else "Chance alone would flag {usual:about} ({usual:range}), so these may include no real "
        "case.",
        about=harmed.people,
        usual=Number(harmed.by_chance, "count", harmed.chance_range),
    )
    return Paragraph(sentences(found, chance, sample), "lead")


def basis(test: SituationTest, words: Vocabulary) -> Paragraph:
    alike = say(
        "There is no other column to compare people on, so everyone counts as similar."
        if not test.compared_on
        else "Similar means close in {columns}, each as far as it moves the decision."
        if test.distance == "causal"
        else "Similar means close in {columns}, all equally.",
        columns=words.columns(test.compared_on, most=MOST_NAMED_COLUMNS),
    )
    rule = say(
        "A person is listed where their nearest neighbours in the two groups differ by {gap} or "
        "more, and their own outcome went the same way. That is a reason to look at a case, and no "
        "proof about it.",
        gap=fixed(words.gap(test.threshold)),
    )
    study = words.study
    apart = study.cluster and say(
        "Rows that share a value of {column} are never each other's neighbours.",
        column=words.column(study.cluster),
    )
    weighted = "Neighbours' averages use the survey weights." * (study.sample.survey is not None)
    return Paragraph(sentences(alike, rule, apart, weighted), "note")


def counts_table(test: SituationTest, words: Vocabulary) -> Table:
    rows = []
    for each in test.groups:
        untested = "–" if each.favoured else TOO_FEW
        cells: tuple[Cell, ...] = (
            label(words, each.group, reference_of(test)),
            count(each.people),
            count(each.k) if each.k else remark(TOO_FEW),
            *_cells(each.harmed, untested),
            *_cells(each.favoured, untested),
        )
        beyond = any(side and side.beyond_chance for side in (each.harmed, each.favoured))
        rows.append(Row(cells, each.people, ("everyone",), beyond))
    sides = ("Treated worse", "Worse by chance", "Treated better", "Better by chance")
    return Table(
        say("{people} flagged, by {column}", people=words.people, column=words.column(test.column)),
        ("Group", "Tested", "Neighbours", *sides),
        tuple(rows),
        say(
            '"By chance" is how many are flagged when the outcomes are drawn again with the group '
            "making no difference, with the range of 95% of such draws. Bold marks a count above "
            "that range. The reference group is compared with everyone else, for better treatment "
            "only."
        ),
    )


def _cells(flagged: Count | None, untested: str) -> tuple[Number, Number]:
    if flagged is None:
        return remark(untested), remark(untested)
    return count(flagged.people), Number(flagged.by_chance, "count", flagged.chance_range)
