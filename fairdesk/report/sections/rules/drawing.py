"""A rule's expansion as a chart: the versions that bear out what is said of the rule."""

from fairdesk.engine.methods.expansion import Expansion, Leaning, Version
from fairdesk.engine.methods.expansion.versions import still_works
from fairdesk.report.blocks import Bar, Block, ExpansionChart, Paragraph
from fairdesk.report.messages import Message, Vocabulary, say
from fairdesk.report.numbers import rate
from fairdesk.report.sections.rules.phrases import decided, stripping_note

Step = tuple[Message, Version]


def drawn_expansion(words: Vocabulary, expansion: Expansion, leaning: Leaning) -> list[Block]:
    steps = _steps(words, expansion, leaning)
    blocks: list[Block] = [
        Paragraph(stripping_note(words, expansion.obscured), "note"),
        _chart(words, expansion, leaning, steps),
    ]
    first, *later = (round(version.accuracy or 0, 3) for _, version in steps)
    if max(later) > first:
        why = "A changed rule fits somewhat different people, so it can be right more often."
        blocks.append(Paragraph(why, "note"))
    return blocks


def _steps(words: Vocabulary, expansion: Expansion, leaning: Leaning) -> list[Step]:
    """As it stands, with everything obscured, and between them the version that settles why."""
    expanded, protected = expansion.rules[leaning.rule], words.columns(expansion.obscured)
    original, erased = expanded.versions[0], expanded.versions[-1]
    steps = [(say("The rule as it stands"), original)]
    named = [each for each in leaning.crux if each.column in expansion.obscured]
    hidden = words.columns(dict.fromkeys(each.column for each in leaning.crux))
    if named or leaning.substitutes:
        between = expanded.without(leaning.crux)
        label = say(
            "With only {columns} hidden, it still works"
            if still_works(between, original, expansion.epsilon)
            else "With only {columns} hidden, it falls",
            columns=hidden,
        )
    else:
        between = expanded.best or original
        label = say(
            "With the other conditions evened out but not “{context}”, it still works",
            context=words.where(leaning.crux),
        )
    if between is not original and between is not erased:
        steps.append((label, between))
    return [*steps, (say("With {protected} hidden in every column", protected=protected), erased)]


def _chart(
    words: Vocabulary, expansion: Expansion, leaning: Leaning, steps: list[Step]
) -> ExpansionChart:
    rule = expansion.rules[leaning.rule].rule
    outcome, protected = decided(words, rule.outcome), words.columns(expansion.obscured)
    before, after = rate(steps[0][1].accuracy), rate(steps[-1][1].accuracy)
    bars = tuple(
        Bar(label, each.accuracy, people=leaning.covered, blank="fits nobody")
        for label, each in steps
    )
    everyone = say(
        "Among everyone: {share}", about=words.study.people, share=rate(leaning.base_rate)
    )
    point = say(
        "With no trace of {protected}, the rule is right {after} of the time, not {before}"
        if leaning.context is not None
        else "The rule does about as well with no trace of {protected}",
        about=leaning.covered,
        protected=protected,
        before=before,
        after=after,
    )
    has_point = leaning.kind != "unscored" and bars[-1].value is not None
    return ExpansionChart(
        say("What this rule needs in order to work (its expansion)", about=leaning.covered),
        say(
            "Among those who fit the rule, {decision} is {outcome} for {before} as it stands, and "
            "for {after} once {protected} is hidden in every column.",
            about=leaning.covered,
            before=before,
            after=after,
            protected=protected,
            **outcome,
        ),
        say("How often it is right: {outcome}", outcome=outcome["outcome"]),
        "percent",
        bars,
        ((everyone, leaning.base_rate),),
        conditions=tuple(words.where([each]) for each in rule.conditions),
        kept=tuple(version.kept for _, version in steps),
        tags=(say("AS IT IS"), say("EVENED OUT")),
        own_tags=tuple(
            say("DROPPED") if each.column in expansion.obscured else "" for each in rule.conditions
        ),
        point=point if has_point else "",
    )
