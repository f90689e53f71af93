"""Where a group is lost, in words."""

from collections.abc import Iterator

from fairdesk.engine.methods.steps import GroupStep, Steps
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.messages import Message, Vocabulary, fixed, name, say, sentences
from fairdesk.report.numbers import count, rate
from fairdesk.report.sections.breakdown.wording import dated, direction, worst_values
from fairdesk.report.sections.rates.phrases import verdict, with_counts


def notable(steps: Steps) -> list[GroupStep]:
    """The steps with evidence either way: the surest first, then those that cost most people."""
    shown = (each for each in steps.entries if is_shown(each.evidence))
    return sorted(shown, key=lambda e: (e.evidence != "strong", not e.loses, -abs(e.shortfall)))


def none_lost(steps: Steps) -> Message:
    return say(
        "Taking the {count} steps one by one, none is shown to lose any group.",
        one="The one step is not shown to lose any group.",
        count=fixed(len(steps.ladder) - 1),
    )


def at_step(each: GroupStep, words: Vocabulary) -> Message:
    about = each.own.people, each.theirs.people
    own, theirs = (
        with_counts(words, rate(side.level.value), count(side.favourable or 0), side.people, about)
        for side in (each.own, each.theirs)
    )
    text = say(
        "{group} are lost at the step from “{start}” to “{step}”: {own} got through, against "
        "{theirs} of {others}."
        if each.loses
        else "At the step from “{start}” to “{step}”, {group} did better than {others}: {own} got "
        "through, against {theirs}.",
        about=about,
        group=words.group(each.group),
        others=words.group(each.reference),
        start=name(each.start),
        step=name(each.step),
        own=own,
        theirs=theirs,
    )
    return sentences(text, verdict(each.evidence, about))


def closer(each: GroupStep, words: Vocabulary) -> Iterator[Message]:
    """Whether it holds within pools, where it is worst, and whether it is changing."""
    about = each.own.people, each.theirs.people
    test = each.in_pools
    holds = test and is_shown(test.evidence) and test.shortfall * each.shortfall > 0
    if test and test.p is not None and not holds:
        yield say(
            "Among those in the same pool, though, that is not shown: it may come from who "
            "applied for what.",
            about=about,
        )
    for entry in each.breakdowns:
        if entry.kind != "periods" and entry.outliers:
            yield say(
                "By {column}, the gap at this step is worst in {values}.",
                about=about,
                column=words.column(entry.column),
                values=worst_values(entry, words),
            )
    periods = [(False, entry) for entry in each.breakdowns if entry.kind == "periods"]
    # With outliers in several columns, "there" would be unclear.
    if len({column for column, _ in each.trends}) == 1:
        periods = [*((True, entry) for _, entry in each.trends), *periods]
    several = any(len(e.outliers) > 1 for e in each.breakdowns if e.kind != "periods")
    for there, entry in [pair for pair in periods if is_shown(pair[1].change_evidence)][:1]:
        first, *_, last = dated(entry)
        yield say(
            "In those together, the gap went from {first} in {start} to {last} in {end}."
            if there and several
            else "There, the gap went from {first} in {start} to {last} in {end}."
            if there
            else "Across all of them, the gap went from {first} in {start} to {last} in {end}.",
            about=(*first.people, *last.people),
            first=words.gap(first.gap.value),
            last=words.gap(last.gap.value),
            start=name(first.value),
            end=name(last.value),
        )
        yield direction(entry, words)
