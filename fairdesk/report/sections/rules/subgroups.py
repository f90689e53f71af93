"""CN2-SD's subgroups."""

from fairdesk.engine.methods.rules import SUBGROUPS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Row, Table
from fairdesk.report.messages import Message, Vocabulary, fixed, say, sentences
from fairdesk.report.numbers import Number, count, rate, times
from fairdesk.report.sections.rules.phrases import decided, outcome_label, rule_heading


def introduction(result: Result) -> list[Paragraph]:
    words, found = Vocabulary.of(result), result[SUBGROUPS]
    meaning = say(
        "Subgroups are large sets of {people} among whom one outcome is unusually common.",
        people=words.people,
    )
    if not found.subgroups:
        return [Paragraph(sentences(meaning, say("None was found.")))]
    vote = say(
        "They overlap, and each stands on its own. They describe rather than predict: their vote "
        "is right for {accuracy} of those that they were learned from, against {baseline} from "
        "always guessing the commonest outcome.",
        about=result.study.people,
        accuracy=rate(found.vote_accuracy),
        baseline=rate(max(found.base_rates)),
    )
    return [Paragraph(sentences(meaning, vote))]


def subgroup_name(number: int) -> Message:
    return say("Subgroup {number}", number=fixed(number))


def subgroup_table(result: Result) -> Table:
    words, found = Vocabulary.of(result), result[SUBGROUPS]
    rows = (
        Row(
            (
                count(place + 1),
                words.where(each.rule.conditions),
                outcome_label(words, each.rule.outcome),
                rate(found.coverages[place]),
                times(each.lift),
                Number(each.p, "p"),
            ),
            each.rule.covered,
        )
        for place, each in enumerate(found.subgroups)
    )
    note = say(
        "“Fits” is its share of everyone (the coverage). “Times as often” compares its outcome "
        "with the whole table (the lift). p is how often chance would do that; it does not allow "
        "for the search, so it flatters."
    )
    header = ("No.", "If", "Then", "Fits", "Times as often", "p")
    return Table("Subgroups, strongest first", header, tuple(rows), note)


def subgroup_details(result: Result, place: int) -> list[Block]:
    words, found = Vocabulary.of(result), result[SUBGROUPS]
    subgroup = found.subgroups[place]
    rule = subgroup.rule
    rows = (
        Row(
            (
                outcome_label(words, code),
                count(people),
                rate(rule.shares[code]),
                rate(found.base_rates[code]),
            ),
            people,
            (f"subgroup {place}",),
            emphasised=code == rule.outcome,
        )
        for code, people in enumerate(rule.counts)
    )
    fits = say(
        "It fits {people}. For {here} of them {decision} is {outcome}, against {everyone} of "
        "everyone.",
        about=rule.covered,
        people=words.counted(rule.covered),
        here=rate(rule.shares[rule.outcome]),
        everyone=rate(found.base_rates[rule.outcome]),
        **decided(words, rule.outcome),
    )
    note = say(
        "Subgroups are ranked by their share of everyone times their gain over the whole table's "
        "rate (the weighted relative accuracy, WRAcc). This one's is {wracc}, and was {weighted} "
        "with those in earlier subgroups counting for less.",
        about=rule.covered,
        wracc=Number(subgroup.wracc),
        weighted=Number(subgroup.weighted_wracc),
    )
    return [
        Heading(rule_heading(words, subgroup_name(place + 1), rule), 3),
        Paragraph(fits),
        Table(
            "Outcomes",
            ("Outcome", "How many", "Share here", "Share of everyone"),
            tuple(rows),
            note,
        ),
    ]
