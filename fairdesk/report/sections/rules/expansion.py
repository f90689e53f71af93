"""One rule in full: what its lean means, its expansion drawn, its people, and every version."""

from fairdesk.engine.methods.expansion import EXPANSION, ExpandedRule, Expansion, Leaning, Version
from fairdesk.engine.methods.expansion.versions import is_within
from fairdesk.engine.methods.rules import RULE_LIST
from fairdesk.engine.result import Result
from fairdesk.report.blocks import (
    Bar,
    Block,
    ExpansionChart,
    Heading,
    Paragraph,
    Row,
    Table,
    details,
)
from fairdesk.report.messages import Message, Vocabulary, fixed, say, sentences
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.rules.contexts import confirmation
from fairdesk.report.sections.rules.leaning import evidence, meaning
from fairdesk.report.sections.rules.phrases import (
    decided,
    group_table,
    quality_note,
    rule_heading,
    rule_name,
    stripping_note,
)


def opening(result: Result, place: int) -> list[Block]:
    """The rule and, once it is expanded, what that shows."""
    words, rule = Vocabulary.of(result), result[RULE_LIST].rules[place]
    heading = Heading(rule_heading(words, rule_name(place + 1), rule), 3)
    expansion = result.get(EXPANSION)
    if expansion is None or not rule.conditions:
        takes = say(
            "It decides for {people} that no earlier rule took. For {share} of them, {decision} is "
            "{outcome}.",
            about=rule.covered,
            people=words.counted(rule.covered),
            share=rate(rule.shares[rule.outcome]),
            **decided(words, rule.outcome),
        )
        return [heading, Paragraph(takes)]
    leaning = expansion.leaning(place)
    blocks: list[Block] = [heading, Paragraph(meaning(result, leaning), "lead")]
    if shown := evidence(result, leaning):
        blocks.append(Paragraph(shown))
    chart = expansion_chart(words, expansion, leaning)
    return [*blocks, chart, Paragraph(stripping_note(words, expansion.obscured), "note")]


def workings(result: Result, place: int) -> list[Block]:
    words, expansion = Vocabulary.of(result), result.get(EXPANSION)
    if expansion is None or place >= len(expansion.rules):
        return []
    leaning, expanded = expansion.leaning(place), expansion.rules[place]
    title = say("Who fits rule {number}, by group", number=fixed(place + 1))
    table = group_table(words, title, leaning.groups, expanded.rule.outcome, f"rule {place}")
    blocks: list[Block] = [Paragraph(_counts(words, expansion, leaning))]
    if leaning.context is not None:
        blocks.append(
            Paragraph(confirmation(words, expansion.contexts[leaning.context], expansion))
        )
    return [table, *details([*blocks, _version_table(words, expanded, expansion, leaning)])]


def expansion_chart(words: Vocabulary, expansion: Expansion, leaning: Leaning) -> ExpansionChart:
    """The rule as it stands, the chosen version where that lies between, and all of it stripped."""
    expanded, protected = expansion.rules[leaning.rule], words.columns(expansion.obscured)
    original, best, erased = expanded.versions[0], expanded.best, expanded.versions[-1]
    steps = [(say("The rule as it stands"), original)]
    if best is None or best is original or best is erased:
        steps.append(
            (say("Stripped of all that it reveals about {protected}", protected=protected), erased)
        )
    else:
        spared = say(
            "With the others stripped of what they reveal about {protected}, it still works"
            if best.kept.count(False) > 1
            else "With one condition stripped of what it reveals about {protected}, it still works",
            protected=protected,
        )
        needed = say(
            "With “{context}” stripped too, it falls", context=words.where(expanded.context)
        )
        steps += [(spared, best), (needed, erased)]
    bars = tuple(
        Bar(label, each.accuracy, people=leaning.covered, blank="fits nobody")
        for label, each in steps
    )
    outcome = decided(words, expanded.rule.outcome)
    everyone = say(
        "Among everyone: {share}", about=words.study.people, share=rate(leaning.base_rate)
    )
    return ExpansionChart(
        say(
            "What rule {number} needs in order to work (its expansion)",
            about=leaning.covered,
            number=fixed(leaning.rule + 1),
        ),
        say(
            "Among those who fit the rule, {decision} is {outcome} for {before} as it stands, and "
            "for {after} once it is stripped of what it reveals about {protected}.",
            about=leaning.covered,
            before=rate(original.accuracy),
            after=rate(erased.accuracy),
            protected=protected,
            **outcome,
        ),
        say("How often it is right: {outcome}", outcome=outcome["outcome"]),
        "percent",
        bars,
        ((everyone, leaning.base_rate),),
        conditions=tuple(words.where([each]) for each in expanded.rule.conditions),
        kept=tuple(version.kept for _, version in steps),
        tags=(say("KEPT"), say("STRIPPED")),
    )


def _counts(words: Vocabulary, expansion: Expansion, leaning: Leaning) -> Message:
    """One rule can have three counts, so each says what it counts."""
    rule = expansion.rules[leaning.rule].rule
    parts = [
        say(
            "{people} fit the whole rule.",
            about=leaning.covered,
            people=words.counted(leaning.covered),
        )
    ]
    if rule.covered != leaning.covered:
        taken = say(
            "In the rule list it decides for {left} of them, since earlier rules take the others.",
            about=(rule.covered, leaning.covered - rule.covered),
            left=count(rule.covered),
        )
        parts.append(taken)
    if leaning.context is not None:
        context = expansion.contexts[leaning.context]
        alone = say(
            "The part that it cannot do without, “{context}”, is its context. {people} fit that "
            "alone, which is the count under Contexts.",
            about=context.covered,
            context=words.where(context.conditions),
            people=words.counted(context.covered),
        )
        parts.append(alone)
    return sentences(*parts)


def _standing(version: Version, expanded: ExpandedRule, epsilon: float) -> Message:
    best = expanded.best
    if best is None:
        return say("not tested")
    if version is best:
        return say("chosen")
    if version.covered < 1:
        return say("fits nobody")
    if not is_within(version, expanded.versions[0], epsilon):
        return say("stops working")
    if version.score > best.score or sum(version.kept) > sum(best.kept):
        return say("keeps more than it needs")
    return say("no better")


def _version_table(
    words: Vocabulary, expanded: ExpandedRule, expansion: Expansion, leaning: Leaning
) -> Table:
    rows = []
    for version in expanded.versions:
        pairs = zip(expanded.rule.conditions, version.kept, strict=True)
        kept = words.where((condition for condition, stays in pairs if stays), "none")
        cells = (
            "all (the original)" if all(version.kept) else kept,
            count(version.covered),
            Number(version.quality),
            Number(version.score),
            _standing(version, expanded, expansion.epsilon),
        )
        people = min(round(version.covered), leaning.covered) or 1
        rows.append(Row(cells, people, emphasised=version is expanded.best))
    note = say(
        "A stripped condition still applies, to values that say nothing of the groups, so “Would "
        "fit” is the number to expect (with any weights) for the whole rule. Score adds up the "
        "influence of the columns kept. Of the versions that lose no more than {epsilon} in "
        "quality, the one with the lowest score is chosen.",
        epsilon=fixed(expansion.epsilon),
    )
    header = ("Conditions kept", "Would fit", "Quality", "Score", "Choice")
    title = say("Every version of rule {number}", number=fixed(leaning.rule + 1))
    return Table(title, header, tuple(rows), sentences(note, quality_note(words)))
