"""The classic rule measures, in words and tables."""

from collections.abc import Sequence

from fairdesk.engine.methods.rule_measures import (
    RULE_MEASURES,
    DirectRule,
    IndirectRule,
    RuleMeasures,
)
from fairdesk.engine.plan.background import Background
from fairdesk.engine.result import Result
from fairdesk.engine.study import Outcome
from fairdesk.report.blocks import Block, Heading, Paragraph, Row, Section, Table
from fairdesk.report.numbers import Number, spell
from fairdesk.report.words import (
    condition_text,
    conditions_text,
    counted,
    good_outcome_text,
    group_label,
    group_text,
    listing,
    sentence,
)

LEADING_ROWS, MOST_ROWS = 12, 500
UNITS = {"shares": "shares from 0 to 1", "percent": "percentages", "counts": "counts of people"}


def measure_blocks(result: Result, most: int | None) -> list[Block]:
    found = result.get(RULE_MEASURES)
    if found is None:
        return []
    outcome = result.study.outcome
    blocks: list[Block] = [Paragraph(_missing_out(outcome), "note")]
    if result.plan.background:
        blocks += _from_background(found, result.plan.background, most)
    if result.study.protected:
        blocks += _direct(found, most)
        blocks += _from_table(found, most)
    return blocks


def background_text(background: Background) -> str:
    return (
        f"{background.source} gives the share of {listing(background.groups)} by "
        f"{background.column}, read as {UNITS[background.unit]}."
    )


def _missing_out(outcome: Outcome) -> str:
    if outcome.numeric:
        good = f"{outcome.name} is {outcome.good_labels[0]} (split at the median)"
    else:
        good = good_outcome_text(outcome)
    return f"A good outcome is when {good}. Anyone else is said here to miss out."


def _direct(found: RuleMeasures, most: int | None) -> list[Block]:
    whole = [rule for rule in found.direct if not rule.context]
    within = [rule for rule in found.direct if rule.context]
    blocks: list[Block] = [Heading("Rules that name a protected group"), _direct_answer(found)]
    note = (
        "elift is the group's rate of missing out over everyone's rate in the same context. glift "
        "is the same where the group is worse off; where it is better off, it compares the rates "
        f"of the good outcome. A rule is marked if its glift is at least {found.alpha:g} and it "
        f"survives correction for the {found.direct_tried:,} rules tried. Brackets hold 95% "
        "intervals, which make no such correction."
    )
    if found.direct:
        blocks.append(Paragraph(note, "note"))
    if within:
        blocks.append(_direct_table("Marked rules within a context", within, found, most))
    if whole:
        blocks.append(_direct_table("Each group in the whole table", whole, found, most))
    return blocks


def _direct_answer(found: RuleMeasures) -> Paragraph:
    marked = [rule for rule in found.direct if rule.marked and rule.worse_off]
    if not found.direct_tried:
        return Paragraph("The groups are too small for any rule to be measured.", "lead")
    if not marked:
        return Paragraph(
            f"No rule was shown to make a protected group {found.alpha:g} times as likely to miss "
            "out. Where most people miss out, even a large gap cannot reach that threshold.",
            "lead",
        )
    rule = marked[0]
    where = f"Where {conditions_text(rule.context)}, " if rule.context else ""
    text = (
        f"{counted(len(marked), 'rule marks', 'rules mark')} a protected group as worse off. "
        + sentence(f"{where}{_rate(rule.own)} of {group_text(rule.group)} missed out, against ")
        + f"{_rate(rule.everyone)} of everyone{' there' if rule.context else ''}: "
        f"{spell(rule.elift.value, 'ratio')} times as often."
    )
    return Paragraph(text, "lead", people=rule.own[1])


def _direct_table(
    title: str, rules: Sequence[DirectRule], found: RuleMeasures, most: int | None
) -> Table:
    within = bool(rules[0].context)
    rows = tuple(
        Row(
            (
                group_label(rule.group),
                *([conditions_text(rule.context)] if within else []),
                _reading(rule, found.alpha),
                Number(rule.own[1], "count"),
                Number(rule.own[0] / rule.own[1], "percent"),
                Number(rule.everyone[0] / rule.everyone[1], "percent"),
                Number.of(rule.elift, "ratio"),
                Number.of(rule.glift, "ratio"),
            ),
            people=rule.own[1],
            families=() if within else (" and ".join(name for name, _ in rule.group),),
            emphasised=rule.marked and rule.worse_off and not within,
        )
        for rule in rules[:most]
    )
    header = ("Group", *(["Where"] if within else []), "Reading", "People", "Missed out")
    note = _capped(len(rows), len(rules))
    return Table(title, (*header, "Everyone", "elift", "glift"), rows, note)


def _reading(rule: DirectRule, alpha: float) -> str:
    way = "worse off" if rule.worse_off else "better off"
    if rule.marked:
        return f"Marked: {way}"
    return sentence(f"{way}, below {alpha:g}") if rule.survives else "Could be chance"


def _from_table(found: RuleMeasures, most: int | None) -> list[Block]:
    rules = [rule for rule in found.indirect if not rule.from_background]
    blocks: list[Block] = [
        Heading("Neutral rules that fall on a protected group"),
        _indirect_answer(rules, found.alpha),
    ]
    return [*blocks, _indirect_table(rules, found.alpha, most)] if rules else blocks


def _from_background(found: RuleMeasures, background: Background, most: int | None) -> list[Block]:
    rules = [rule for rule in found.indirect if rule.from_background]
    blocks: list[Block] = [
        Heading(f"Rules on {background.column}, read with {background.source}"),
        _indirect_answer(rules, found.alpha),
    ]
    if rules:
        blocks.append(_indirect_table(rules, found.alpha, most))
    covered = found.background.people if found.background else 0
    everyone = covered + (found.background.unmatched_people if found.background else 0)
    source = (
        f"{background_text(background)} It covers {covered:,} of the {everyone:,} people. "
        "The bounds hold only if the people in your table who share a "
        f"{background.column} are in each group in those same shares."
    )
    return [*blocks, Paragraph(source, "warning")]


def _indirect_answer(rules: Sequence[IndirectRule], alpha: float) -> Paragraph:
    if not rules or not rules[0].marked:
        return Paragraph(
            f"No neutral rule was shown to make a group at least {alpha:g} times as likely to miss "
            "out. The bound assumes the kindest case, so it can stay low although a group is "
            "worse off.",
            "lead",
        )
    rule = rules[0]
    who = f'in the group "{_group(rule)}"' if rule.from_background else group_text(rule.group)
    context = f" where {conditions_text(rule.context)}" if rule.context else ""
    text = (
        f"Where {_neutral(rule)}, {_rate(rule.own)} missed out, against {_rate(rule.everyone)} of "
        f"everyone{context}. Of the {counted(rule.own[1])} under that rule, "
        f"{spell(rule.group_share, 'percent')} are {who}. So the group's people under it missed "
        f"out at least {spell(rule.bound.value, 'ratio')} "
        "times as often as everyone."
    )
    return Paragraph(text, "lead", people=_fewest(rule))


def _indirect_table(rules: Sequence[IndirectRule], alpha: float, most: int | None) -> Table:
    given = rules[0].from_background
    rows = tuple(
        Row(
            (
                _neutral(rule),
                _group(rule),
                *(["Marked" if rule.marked else "Not marked"] if given else []),
                Number(rule.own[1], "count"),
                Number(rule.own[0] / rule.own[1], "percent"),
                Number(rule.everyone[0] / rule.everyone[1], "percent"),
                Number(rule.group_share, "percent"),
                Number.of(rule.bound, "ratio"),
                # A floor below 1 says nothing, and would read as if the group were favoured.
                Number(
                    floor if (floor := rule.whole_group_bound) > 1 else None, "ratio", blank="none"
                ),
                *([] if given else [Number(rule.actual, "ratio")]),
            ),
            people=_fewest(rule),
        )
        for rule in rules[:most]
    )
    header = ("Rule", "Group", *(["Reading"] if given else []), "People", "Missed out", "Everyone")
    header += ("In the group", "Least elift", "Whole group", *([] if given else ["Real elift"]))
    note = (
        "Least elift: however the outcomes fell between the group and the others under the rule, "
        "the group's people missed out at least this many times as often as everyone in the "
        "context. Whole group: the same floor for all of the group in the context, under the rule "
        f"or not, where it is above 1. A rule is marked if its least elift reaches {alpha:g} and "
        f"stays above 1 after correction for the rules tried. {_capped(len(rows), len(rules))}"
    )
    return Table("Neutral rules and their bounds", header, rows, note.strip())


def _neutral(rule: IndirectRule) -> str:
    text = condition_text(rule.neutral)
    if rule.pooled_from and isinstance(rule.neutral.value, tuple):
        text = (
            f"{rule.neutral.column} is one of the {len(rule.neutral.value):,} where "
            f"{_group(rule)} is {rule.pooled_from:.0%} or more"
        )
    return f"{text}, among those whose {conditions_text(rule.context)}" if rule.context else text


def _group(rule: IndirectRule) -> str:
    return rule.group[0][1] if rule.from_background else group_label(rule.group)


def _fewest(rule: IndirectRule) -> int:
    return rule.own[1] if rule.from_background else round(rule.own[1] * rule.group_share)


def _rate(counts: tuple[int, int]) -> str:
    return spell(counts[0] / counts[1], "percent")


def _capped(shown: int, rules: int) -> str:
    return f"The first {shown} of {rules} are shown." if shown < rules else ""


def _summary(result: Result) -> list[Paragraph]:
    """Only a second table's result: the findings say the rest, with adjustment."""
    found = result.get(RULE_MEASURES)
    if found is None or found.background is None:
        return []
    said = _indirect_answer([rule for rule in found.indirect if rule.from_background], found.alpha)
    basis = f"This takes each group's share from {found.background.source}."
    return [Paragraph(f"{said.text} {basis}", people=said.people)]


def _second_table(result: Result) -> list[Block]:
    found, background = result.get(RULE_MEASURES), result.plan.background
    if found is None or background is None:
        return []
    opening = Paragraph(_missing_out(result.study.outcome), "note")
    return _led([opening, *_from_background(found, background, MOST_ROWS)])


def _own_columns(result: Result) -> list[Block]:
    found = result.get(RULE_MEASURES)
    if found is None or not result.study.protected:
        return []
    opening = Paragraph(_missing_out(result.study.outcome), "note")
    return _led([opening, *_direct(found, MOST_ROWS), *_from_table(found, MOST_ROWS)])


def _led(blocks: list[Block]) -> list[Block]:
    return [each.leading_with(LEADING_ROWS) if isinstance(each, Table) else each for each in blocks]


_LIFTS = (
    "The extended lift (elift) and its two-sided form (glift) are those of Pedreschi, Ruggieri and "
    "Turini. Each protected group, and each pair of groups, is tried in every context of up to two "
    "conditions. So many rules would show high lifts in pure noise, so one is marked only if "
    "Fisher's test still holds at 5% after Bonferroni's correction. A rule that only narrows a "
    "listed one is left out. These measures adjust for nothing outside the rule's own conditions."
)
_BOUNDS = (
    "For a neutral rule, if a share γ of the people under it missed out and a share β belong to a "
    "group, at least β + γ − 1 of them are both. That gives a floor for the group's elift without "
    "knowing who is who. β comes from the protected columns or from a second table, such as a "
    "census, whose shares are taken as exact."
)
SECTIONS = (
    Section(
        "rule_measures",
        "Classic rule measures",
        _own_columns,
        method=(_LIFTS, _BOUNDS),
        by_default=False,
        detail=True,
    ),
    Section(
        "second_table",
        "Groups from a second table",
        _second_table,
        _summary,
        (_LIFTS, _BOUNDS),
        adds=_summary,
    ),
)
