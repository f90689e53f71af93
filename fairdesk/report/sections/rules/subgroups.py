"""CN2-SD's subgroups."""

from fairdesk.engine.methods.rules import SUBGROUPS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Row, Table
from fairdesk.report.numbers import Number, spell
from fairdesk.report.sections.rules.phrases import (
    outcome_label,
    outcome_text,
    rule_text,
    share,
    share_text,
)
from fairdesk.report.words import conditions_text, counted


def introduction(result: Result) -> list[Paragraph]:
    found = result[SUBGROUPS]
    meaning = "Subgroups are large sets of people among whom one outcome is unusually common."
    if not found.subgroups:
        return [Paragraph(f"{meaning} None was found.")]
    return [
        Paragraph(
            f"{meaning} Unlike the rule list they overlap, and each stands on its own. They "
            f"describe rather than predict: their vote is right for "
            f"{spell(found.vote_accuracy, 'percent')} of the people that they were learned from, "
            f"against {share_text(max(found.totals), sum(found.totals))} from always guessing the "
            "commonest outcome."
        )
    ]


def subgroup_table(result: Result) -> Table:
    found = result[SUBGROUPS]
    rows = (
        Row(
            (
                Number(place + 1, "count"),
                conditions_text(each.rule.conditions),
                outcome_label(result.study.outcome, each.rule.outcome),
                Number(each.rule.covered / sum(found.totals), "percent"),
                Number(each.lift, "ratio"),
                Number(each.p, "p"),
            ),
            each.rule.covered,
        )
        for place, each in enumerate(found.subgroups)
    )
    return Table(
        "Subgroups, strongest first",
        ("No.", "If", "Then", "Coverage", "Lift", "Significance (p)"),
        tuple(rows),
        "Coverage is the share of all people that it fits. A lift of 2 means that the outcome is "
        "twice as common as in the whole table. p does not allow for the search, so it flatters.",
    )


def subgroup_details(result: Result, place: int) -> list[Block]:
    found, outcome = result[SUBGROUPS], result.study.outcome
    subgroup, everyone = found.subgroups[place], sum(found.totals)
    rule = subgroup.rule
    rows = (
        Row(
            (
                outcome_label(outcome, code),
                Number(count, "count"),
                Number(share(count, rule.covered), "percent"),
                Number(total / everyone, "percent"),
            ),
            count,
            (f"subgroup {place}",),
            emphasised=code == rule.outcome,
        )
        for code, (count, total) in enumerate(zip(rule.counts, found.totals, strict=True))
    )
    return [
        Heading(f"Subgroup {place + 1}: {rule_text(rule, outcome)}", 3),
        Paragraph(
            f"It fits {counted(rule.covered)}. For {share_text(rule.hits, rule.covered)} of them "
            f"{outcome_text(outcome, rule.outcome)}, against "
            f"{share_text(found.totals[rule.outcome], everyone)} of everyone.",
            people=rule.covered,
        ),
        Table(
            "Outcomes",
            ("Outcome", "People", "Share here", "Share of everyone"),
            tuple(rows),
            "Subgroups are ranked by weighted relative accuracy (WRAcc): coverage times the gain "
            f"over the whole table's rate. This one's is {spell(subgroup.wracc, 'decimal')}, and "
            f"was {spell(subgroup.weighted_wracc, 'decimal')} with people in earlier subgroups "
            "counting for less.",
        ),
    ]
