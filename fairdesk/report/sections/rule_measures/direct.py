"""Rules that name a protected group."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.methods.rule_measures import DirectRule, RuleMeasures
from fairdesk.report.blocks import Block, Paragraph, Row, Table
from fairdesk.report.messages import Message, Vocabulary, fixed, say, sentences
from fairdesk.report.numbers import Number, count, rate


def blocks(found: RuleMeasures, words: Vocabulary, most: int | None) -> Iterator[Block]:
    yield Paragraph(_answer(found, words), "lead")
    if found.direct:
        note = say(
            "“Times as often” (the elift) divides the group's rate of missing out by everyone's in "
            "the same context. “Either way” (the glift) is the same for a group that is worse off; "
            "for one that is better off, it compares the rates of the good outcome. A rule is "
            "marked if that reaches {alpha}, and the group differs from its reference there by "
            "more than chance would give among the {tried} rules tried. The reference itself, and "
            "a pair of groups, face all the others. Those of unknown group are left out. "
            "Brackets hold 95% intervals, which take each rule alone.",
            alpha=fixed(found.alpha),
            tried=fixed(found.direct_tried),
        )
        yield Paragraph(note, "note")
    if within := [rule for rule in found.direct if rule.context]:
        yield _table("Marked rules within a context", within, found.alpha, words, most)
    if whole := [rule for rule in found.direct if not rule.context]:
        yield _table("Each group in the whole table", whole, found.alpha, words, most)


def capped(shown: int, rules: int) -> str:
    text = say("The first {shown} of {rules} are shown.", shown=fixed(shown), rules=fixed(rules))
    return text if shown < rules else ""


def _answer(found: RuleMeasures, words: Vocabulary) -> Message:
    marked = [rule for rule in found.direct if rule.marked and rule.worse_off]
    if not found.direct_tried:
        return say("The groups are too small for any rule to be measured.")
    if not marked:
        return say(
            "No rule was shown to make a protected group {alpha} times as likely to miss out. "
            "Where most {people} miss out, even a large gap cannot reach that threshold.",
            alpha=fixed(found.alpha),
            people=words.people,
        )
    rule = marked[0]
    return sentences(
        say(
            "{count} rules mark a protected group as worse off.",
            one="One rule marks a protected group as worse off.",
            count=fixed(len(marked)),
        ),
        say(
            "Where {context}, {own} of {group} were {bad}, against {everyone} of everyone there: "
            "{ratio} times as often."
            if rule.context
            else "Of {group}, {own} were {bad}, against {everyone} of everyone: {ratio} times "
            "as often.",
            about=rule.own[1],
            context=words.where(rule.context),
            group=words.group(rule.group),
            bad=words.bad,
            own=rate(rule.rates[0]),
            everyone=rate(rule.rates[1]),
            ratio=Number(rule.elift.value, "ratio"),
        ),
    )


def _table(
    title: str, rules: Sequence[DirectRule], alpha: float, words: Vocabulary, most: int | None
) -> Table:
    within = bool(rules[0].context)
    rows = tuple(
        Row(
            (
                words.label(rule.group),
                *([words.where(rule.context)] if within else []),
                _reading(rule, alpha),
                count(rule.own[1]),
                rate(rule.rates[0]),
                rate(rule.rates[2]),
                rate(rule.rates[1]),
                Number.of(rule.elift, "ratio"),
                Number.of(rule.glift, "ratio"),
            ),
            people=min(rule.own[1], rule.reference_people),
            families=() if within else (" and ".join(column for column, _ in rule.group),),
            emphasised=rule.marked and rule.worse_off and not within,
        )
        for rule in rules[:most]
    )
    header = ("Group", *(["Where"] if within else []), "Reading", "People", "Missed out")
    header += ("Its reference", "Everyone", "Times as often", "Either way")
    return Table(title, header, rows, capped(len(rows), len(rules)))


def _reading(rule: DirectRule, alpha: float) -> Message:
    if rule.marked:
        return say("Marked: worse off" if rule.worse_off else "Marked: better off")
    if not rule.survives:
        return say("Could be chance")
    return say(
        "Worse off, below {alpha}" if rule.worse_off else "Better off, below {alpha}",
        alpha=fixed(alpha),
    )
