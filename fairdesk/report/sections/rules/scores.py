"""The three scores side by side, and the workings of the two that run on request."""

from collections.abc import Iterable

from fairdesk.engine.methods.expansion import MERGED_RULES, RELEARNING, RULE_SCORES, Scores
from fairdesk.engine.methods.expansion.merging import MergedRule, form
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Row, Table
from fairdesk.report.numbers import Number
from fairdesk.report.sections.rules.phrases import obscuring_text, outcome_label, rule_text
from fairdesk.report.words import condition_text, conditions_text, listing

UNRELIABLE = (
    "The relearning score is unreliable: the thesis that proposed it found that it called unfair "
    "rules fair, and fair rules unfair. It is here for comparison only."
)


def introduction(result: Result) -> list[Paragraph]:
    if not scored_rules(result):
        return [Paragraph("There is no rule to score.")]
    names = listing(result[RELEARNING].obscured)
    return [
        Paragraph(
            f"Three ways to score how far a rule leans on {names}. By expansion (the one to go by) "
            "and by merging, higher is more suspect. By relearning, lower is."
        ),
        Paragraph(UNRELIABLE, "warning"),
    ]


def scored_rules(result: Result) -> list[tuple[str, int, Scores]]:
    """Each rule's kind and number, with its scores: the list's rules, then the subgroups."""
    found = result[RULE_SCORES]
    lists = (("Rule", found.rule_list), ("Subgroup", found.subgroups))
    return [(kind, number, each) for kind, rules in lists for number, each in enumerate(rules, 1)]


def score_table(result: Result) -> Table:
    rows = (
        Row(
            (
                f"{kind} {number}: {conditions_text(each.rule.conditions)}",
                outcome_label(result.study.outcome, each.rule.outcome),
                Number(each.expansion, blank="not scored"),
                Number(each.merged, blank="no match"),
                Number(each.relearning, "ratio"),
            ),
            each.rule.covered,
        )
        for kind, number, each in scored_rules(result)
    )
    return Table(
        "Three scores",
        ("Rule", "Then", "Expansion (Method 2)", "Merging (Method 1)", "Relearning (unreliable)"),
        tuple(rows),
        "Relearning is the highest level of obscuring, from 0 to 1, at which the rule is learned "
        f"again. {obscuring_text(result[RELEARNING].obscured)}",
    )


def score_details(result: Result, place: int) -> list[Block]:
    kind, number, scores = scored_rules(result)[place]
    rule, relearning = scores.rule, result[RELEARNING]
    levels = (*relearning.rule_list, *relearning.subgroups)[place].levels[1:]
    again = "It is not learned again at any level of obscuring."
    if levels:
        spelled = listing(f"{level:g}" for level in levels)
        again = f"It is learned again at these levels of obscuring: {spelled}."
    alike = [
        m for m in result[MERGED_RULES].rules if form(m.rule.conditions) == form(rule.conditions)
    ]
    return [
        Heading(f"{kind} {number}: {rule_text(rule, result.study.outcome)}", 3),
        Paragraph(again),
        merged_table(result, alike, "Rules from merging that use the same columns")
        if alike
        else Paragraph("Merging kept no rule that uses the same columns."),
    ]


def merged_table(result: Result, rules: Iterable[MergedRule], title: str) -> Table:
    found = result[MERGED_RULES]
    rows = (
        Row(
            (
                " and ".join(
                    ("" if stays else "obscured ") + condition_text(condition)
                    for condition, stays in zip(each.rule.conditions, each.kept, strict=True)
                ),
                outcome_label(result.study.outcome, each.rule.outcome),
                Number(each.rule.quality),
                Number(each.score),
            ),
            each.rule.covered,
        )
        for each in rules
    )
    return Table(
        title,
        ("If", "Then", "Quality", "Score"),
        tuple(rows),
        "Merging (Method 1) learns rules from each column and its obscured twin, and prefers twins "
        f"where they do nearly as well. {len(found.rules):,} of its {found.learned:,} rules use "
        "the same columns as a rule of the list, which takes the score of the first with its "
        "outcome.",
    )


def relearning_table(result: Result) -> Table:
    rows = (
        Row(
            (
                conditions_text(each.rule.conditions),
                outcome_label(result.study.outcome, each.rule.outcome),
                Number(each.score, "ratio"),
            ),
            each.rule.covered,
        )
        for each in result[RELEARNING].subgroups
    )
    header = ("If", "Then", "Highest level of obscuring at which it is learned")
    return Table("Subgroups scored by relearning", header, tuple(rows), UNRELIABLE)
