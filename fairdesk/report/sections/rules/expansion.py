"""One rule in full: what its lean means, its expansion drawn, its people, and every version."""

from fairdesk.engine.methods.expansion import EXPANSION, ExpandedRule, Expansion, Leaning, Version
from fairdesk.engine.methods.expansion.versions import is_within
from fairdesk.engine.methods.rules import RULE_LIST
from fairdesk.engine.result import Result
from fairdesk.report.blocks import (
    Block,
    Heading,
    Paragraph,
    Row,
    Table,
    details,
)
from fairdesk.report.messages import Message, Vocabulary, fixed, say, sentences
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.rules.contexts import confirmation
from fairdesk.report.sections.rules.drawing import drawn_expansion
from fairdesk.report.sections.rules.leaning import evidence, meaning
from fairdesk.report.sections.rules.phrases import (
    decided,
    group_table,
    quality_note,
    rule_heading,
    rule_name,
)


def opening(result: Result, place: int, ranked: bool = False) -> list[Block]:
    """The rule and, once it is expanded, what that shows. `ranked` names it by its rank."""
    words, rule = Vocabulary.of(result), result[RULE_LIST].rules[place]
    expansion, title = result.get(EXPANSION), rule_name(place + 1)
    if ranked and expansion:
        rank = expansion.ranking.index(expansion.leaning(place)) + 1
        title = say("Rank {rank}", rank=fixed(rank))
    heading = Heading(rule_heading(words, title, rule), 3)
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
    return [*blocks, *drawn_expansion(words, expansion, leaning)]


def workings(result: Result, place: int) -> list[Block]:
    words, expansion = Vocabulary.of(result), result.get(EXPANSION)
    if expansion is None or place >= len(expansion.rules):
        return []
    leaning, expanded = expansion.leaning(place), expansion.rules[place]
    title = say("Who fits this rule, by group")
    table = group_table(words, title, leaning.groups, expanded.rule.outcome, f"rule {place}")
    blocks: list[Block] = [Paragraph(_counts(words, expansion, leaning))]
    if leaning.context is not None:
        blocks.append(
            Paragraph(confirmation(words, expansion.contexts[leaning.context], expansion))
        )
    return [table, *details([*blocks, _version_table(words, expanded, expansion, leaning)])]


def _counts(words: Vocabulary, expansion: Expansion, leaning: Leaning) -> Message:
    """One rule can have three counts, so each says what it counts."""
    rule = expansion.rules[leaning.rule].rule
    parts = [
        say(
            "This is rule {number} of the rule list. {people} fit the whole rule.",
            number=fixed(leaning.rule + 1),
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
            "Its context is “{context}”: with the rest evened out, that keeps it working. Ignoring "
            "the rule's other conditions, {people} fit that alone, which is the count under "
            "Contexts.",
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
        return say("works less well")
    return say("still works")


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
            Number(version.accuracy, "percent", blank=""),
            Number(version.quality),
            Number(version.score),
            _standing(version, expanded, expansion.epsilon),
        )
        people = min(round(version.covered), leaning.covered) or 1
        rows.append(Row(cells, people, emphasised=version is expanded.best))
    note = say(
        "In every version the other conditions still apply, evened out. “Fit it all” is how many "
        "would then fit the whole rule, and “Right” is the figure in the drawing. A version still "
        "works if it loses no more than {epsilon} in quality. Of those, the one with the lowest "
        "score, the summed influence of the columns left as they are, is chosen.",
        epsilon=fixed(expansion.epsilon),
    )
    header = ("Left as it is", "Fit it all", "Right", "Quality", "Score", "Choice")
    title = say("Every version of rule {number}", number=fixed(leaning.rule + 1))
    return Table(title, header, tuple(rows), sentences(note, quality_note(words)))
