"""The rule list, and what expansion made of each rule."""

from fairdesk.engine.methods.expansion import EXPANSION, ExpandedRule, Expansion, Version
from fairdesk.engine.methods.expansion.versions import is_within
from fairdesk.engine.methods.rules import RULE_ACCURACY, RULE_LIST
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Cell, Heading, Paragraph, Row, Table
from fairdesk.report.numbers import Number, spell
from fairdesk.report.sections.rules.contexts import confirmation
from fairdesk.report.sections.rules.phrases import (
    QUALITY,
    SCORE,
    obscuring_text,
    outcome_label,
    outcome_text,
    rule_text,
    share_text,
)
from fairdesk.report.words import conditions_text, counted, listing


def introduction(result: Result) -> list[Paragraph]:
    name, count = result.study.outcome.name, len(result[RULE_LIST].rules)
    if count == 1:
        return [Paragraph(f"No rule was found that helps to predict {name}.")]
    text = (
        f"A list of {count:,} rules was learned from the data, to imitate how {name} is decided. "
        "The first that fits applies."
    )
    if result.study.outcome.numeric:
        text += " They predict only whether it is in the upper or the lower half."
    held_out = result.get(RULE_ACCURACY)
    if held_out is None:
        return [Paragraph(text)]
    accuracy, baseline = held_out.accuracy, held_out.baseline.value or 0
    text += (
        f" Rules learned this way are right for {Number.of(accuracy, 'percent')} of people that "
        f"they have not seen, against {spell(baseline, 'percent')} from always guessing the "
        "commonest outcome."
    )
    if accuracy.interval and accuracy.interval[0] > baseline:
        return [Paragraph(text)]
    doubt = "That is not clearly better than guessing, so any one rule may be chance."
    return [Paragraph(text), Paragraph(doubt, "warning")]


def rule_table(result: Result, with_contexts: bool = False) -> Table:
    expansion = result.get(EXPANSION)
    rows = []
    for place, rule in enumerate(result[RULE_LIST].rules):
        cells: list[Cell] = [
            Number(place + 1, "count"),
            conditions_text(rule.conditions, "no rule above fits"),
            outcome_label(result.study.outcome, rule.outcome),
            Number(rule.covered, "count"),
            Number(rule.quality),
        ]
        if expansion:
            expanded = expansion.rules[place] if rule.conditions else None
            best = expanded.best if expanded else None
            cells.append(Number(best.score if best else None, blank="not scored"))
            if with_contexts:
                cells.append(
                    conditions_text(expanded.context, "nothing") if expanded and best else ""
                )
        rows.append(Row(tuple(cells), rule.covered, ("rule list",)))
    header = ("No.", "If", "Then", "People", "Quality")
    note = f"People are those that no earlier rule took. {QUALITY}"
    if expansion:
        scored = ("Score", "Cannot do without") if with_contexts else ("Score",)
        return Table("Rules in order", (*header, *scored), tuple(rows), f"{note} {SCORE}")
    return Table("Rules in order", header, tuple(rows), note)


def rule_details(result: Result, place: int) -> list[Block]:
    rule, outcome = result[RULE_LIST].rules[place], result.study.outcome
    takes = (
        f"It takes {counted(rule.covered)}{' that no earlier rule took' if place else ''}, and "
        f"for {rule.hits:,} of them ({share_text(rule.hits, rule.covered)}) "
        f"{outcome_text(outcome, rule.outcome)}."
    )
    blocks: list[Block] = [
        Heading(f"Rule {place + 1}: {rule_text(rule, outcome)}", 3),
        Paragraph(takes, people=rule.covered),
    ]
    expansion = result.get(EXPANSION)
    if expansion and rule.conditions:
        expanded = expansion.rules[place]
        blocks.append(Paragraph(_why(expanded, expansion)))
        blocks += (
            Paragraph(f"What it keeps is a context. {confirmation(each, expansion)}")
            for each in expansion.contexts
            if place in each.rules
        )
        blocks.append(_version_table(expanded, expansion))
    return blocks


def _why(expanded: ExpandedRule, expansion: Expansion) -> str:
    original, best = expanded.versions[0], expanded.best
    names, epsilon = listing(expansion.obscured), f"{expansion.epsilon:g}"
    if best is None:
        return (
            "It is not scored. It works only after the rules above it: among everyone who fits it, "
            f"its outcome is no commoner ({share_text(original.hits, original.covered)}) than in "
            "the whole table."
        )
    erased = expanded.versions[-1]
    change = (
        f"Among everyone, its quality is {spell(original.quality, 'decimal')} as it stands and "
        f"{spell(erased.quality, 'decimal')} with every condition obscured"
    )
    if not expanded.context:
        return (
            f"It is not shown to lean on {names}. {change}. That is no fall of more than "
            f"{epsilon}, so the version that keeps nothing is chosen."
        )
    return (
        f"{change}. Of the versions that lose no more than {epsilon}, none has a lower score than "
        f"the one that keeps “{conditions_text(expanded.context)}”, so that one is chosen."
    )


def _standing(version: Version, expanded: ExpandedRule, epsilon: float) -> str:
    best = expanded.best
    if best is None:
        return "not scored"
    if version is best:
        return "chosen"
    if version.covered < 1:
        return "fits nobody"
    if not is_within(version, expanded.versions[0], epsilon):
        return "loses too much"
    if version.score > best.score:
        return "higher score"
    return "keeps more" if sum(version.kept) > sum(best.kept) else "no better"


def _version_table(expanded: ExpandedRule, expansion: Expansion) -> Table:
    rows = []
    for version in expanded.versions:
        pairs = zip(expanded.rule.conditions, version.kept, strict=True)
        kept = conditions_text((condition for condition, stays in pairs if stays), "none")
        cells = (
            "all (the original)" if all(version.kept) else kept,
            Number(version.covered, "count"),
            Number(version.quality),
            Number(version.score),
            _standing(version, expanded, expansion.epsilon),
        )
        rows.append(Row(cells, round(version.covered), emphasised=version is expanded.best))
    return Table(
        "Every version of the rule (its expansion)",
        ("Conditions kept", "People", "Quality", "Score", "Choice"),
        tuple(rows),
        "The conditions not kept still apply, but to obscured columns, so People is the number to "
        f"expect. {obscuring_text(expansion.obscured)}",
    )
