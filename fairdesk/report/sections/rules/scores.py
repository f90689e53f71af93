"""The three scores side by side, and the workings of the two that run on request."""

from collections.abc import Iterable

from fairdesk.engine.methods.expansion import MERGED_RULES, RELEARNING, RULE_SCORES, Scores
from fairdesk.engine.methods.expansion.merging import MergedRule, form
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Row, Table
from fairdesk.report.messages import Message, Vocabulary, fixed, listed, say, sentences
from fairdesk.report.numbers import Number
from fairdesk.report.sections.rules.phrases import (
    outcome_label,
    rule_heading,
    rule_name,
    stripping_note,
)
from fairdesk.report.sections.rules.subgroups import subgroup_name

UNRELIABLE = (
    "The relearning score is unreliable: the thesis that proposed it found that it called unfair "
    "rules fair, and fair rules unfair. It is here for comparison only."
)


def introduction(result: Result) -> list[Paragraph]:
    if not scored_rules(result):
        return [Paragraph("There is no rule to score.")]
    text = say(
        "Three ways to score how far a rule leans on {protected}. By expansion (the one to go by) "
        "and by merging, higher is more suspect. By relearning, lower is.",
        protected=Vocabulary.of(result).columns(result[RELEARNING].obscured),
    )
    return [Paragraph(text), Paragraph(UNRELIABLE, "warning")]


def scored_rules(result: Result) -> list[tuple[Message, Scores]]:
    """Each rule's name, with its scores: the list's rules, then the subgroups."""
    found = result[RULE_SCORES]
    lists = ((rule_name, found.rule_list), (subgroup_name, found.subgroups))
    return [(named(number), each) for named, rules in lists for number, each in enumerate(rules, 1)]


def score_table(result: Result) -> Table:
    words = Vocabulary.of(result)
    rows = (
        Row(
            (
                say(
                    "{title}: {conditions}",
                    title=title,
                    conditions=words.where(each.rule.conditions),
                ),
                outcome_label(words, each.rule.outcome),
                Number(each.expansion, blank="not scored"),
                Number(each.merged, blank="no match"),
                Number(each.relearning, "ratio"),
            ),
            each.rule.covered,
        )
        for title, each in scored_rules(result)
    )
    note = say(
        "Relearning is the highest level of obscuring, from 0 to 1, at which the rule is "
        "learned again."
    )
    scores = (say("Expansion (Method 2)"), say("Merging (Method 1)"), "Relearning (unreliable)")
    note = sentences(note, stripping_note(words, result[RELEARNING].obscured))
    return Table("Three scores", ("Rule", "Then", *scores), tuple(rows), note)


def score_details(result: Result, place: int) -> list[Block]:
    title, scores = scored_rules(result)[place]
    rule, relearning = scores.rule, result[RELEARNING]
    again = say("It is not learned again at any level of obscuring.")
    if levels := (*relearning.rule_list, *relearning.subgroups)[place].levels[1:]:
        again = say(
            "It is learned again at these levels of obscuring: {levels}.",
            levels=listed(map(fixed, levels)),
        )
    alike = [
        m for m in result[MERGED_RULES].rules if form(m.rule.conditions) == form(rule.conditions)
    ]
    return [
        Heading(rule_heading(Vocabulary.of(result), title, rule), 3),
        Paragraph(again),
        merged_table(result, alike, "Rules from merging that use the same columns")
        if alike
        else Paragraph("Merging kept no rule that uses the same columns."),
    ]


def merged_table(result: Result, rules: Iterable[MergedRule], title: str) -> Table:
    words, found = Vocabulary.of(result), result[MERGED_RULES]
    rows = (
        Row(
            (
                listed(
                    say(
                        "{condition}" if stays else "{condition} (evened out)",
                        condition=words.where([condition]),
                    )
                    for condition, stays in zip(each.rule.conditions, each.kept, strict=True)
                ),
                outcome_label(words, each.rule.outcome),
                Number(each.rule.quality),
                Number(each.score),
            ),
            each.rule.covered,
        )
        for each in rules
    )
    note = say(
        "Merging (Method 1) learns rules from each column and its obscured twin, and prefers twins "
        "where they do nearly as well. {kept} of its {learned} rules use the same columns as a "
        "rule of the list, which takes the score of the first with its outcome.",
        kept=fixed(len(found.rules)),
        learned=fixed(found.learned),
    )
    return Table(title, ("If", "Then", "Quality", "Score"), tuple(rows), note)


def relearning_table(result: Result) -> Table:
    words = Vocabulary.of(result)
    rows = (
        Row(
            (
                words.where(each.rule.conditions),
                outcome_label(words, each.rule.outcome),
                Number(each.score, "ratio"),
            ),
            each.rule.covered,
        )
        for each in result[RELEARNING].subgroups
    )
    header = ("If", "Then", "Highest level of obscuring at which it is learned")
    return Table("Subgroups scored by relearning", header, tuple(rows), UNRELIABLE)
