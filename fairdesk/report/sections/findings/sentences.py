"""A finding in one sentence, and the names that it goes by."""

import json
from typing import Any

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.findings.model import Finding, Kind
from fairdesk.report.messages import Message, Name, Vocabulary, Who, name, say, sentences
from fairdesk.report.sections.outcomes import spoken, spoken_level

KIND_NAMES: dict[Kind, str] = {
    "direct": "Gap between like people",
    "proxy": "Gap through other columns",
    "explained": "Explained gap",
    "unresolved": "Gap of unclear cause",
}
MOST_NAMED = 3


def finding_key(finding: Finding) -> str:
    """The same for the same kind, group and context, whatever the data or the order of choices."""
    context = sorted(json.dumps(each.to_json(), ensure_ascii=False) for each in finding.context)
    parts = [finding.kind, sorted(finding.group), [json.loads(each) for each in context]]
    return json.dumps(parts, ensure_ascii=False)


def is_hidden(finding: Finding) -> bool:
    """Whether it is in a part of the table or a combined group, where the answer does not look."""
    return finding.kind != "explained" and bool(finding.context or len(finding.group) > 1)


def about(finding: Finding) -> tuple[Who, Who]:
    return Who(finding.members.people, finding.group), Who(finding.others.people, finding.against)


def fewest(finding: Finding) -> int:
    return min(finding.members.people, finding.others.people)


def compared_with(against: Group, words: Vocabulary) -> Name | Message:
    return words.group(against) if against else say("all other {people}", people=words.people)


def against_label(against: Group, words: Vocabulary) -> Name | Message:
    return words.label(against) if against else say("{others}", others=compared_with((), words))


def sides(finding: Finding, words: Vocabulary) -> dict[str, Any]:
    """The values {group}, {others} and {where} of a template."""
    return {
        "group": words.group(finding.group),
        "others": compared_with(finding.against, words),
        "where": words.where(finding.context),
    }


def finding_title(finding: Finding, words: Vocabulary) -> Message:
    return say(
        "{kind}: {group} against {others}, where {where}"
        if finding.context
        else "{kind}: {group} against {others}",
        about=about(finding),
        kind=name(KIND_NAMES[finding.kind]),
        **sides(finding, words),
    )


def list_entry(number: int, finding: Finding, words: Vocabulary) -> str:
    """A few short lines, for choosing among findings in the window."""
    lines = [f"{number}. {words.label(finding.group)}"]
    lines.append(f"against {compared_with(finding.against, words)}")
    if finding.context:
        lines.append(f"where {words.where(finding.context)}")
    named = words.columns(finding.through[:MOST_NAMED])
    how = {
        "direct": "between like people",
        "proxy": f"through {named}",
        "explained": f"explained by {named}",
        "unresolved": "cause unclear",
    }
    return "\n".join([*lines, f"{words.gap(finding.gap.value)}, {how[finding.kind]}"])


def finding_sentence(finding: Finding, words: Vocabulary) -> Message:
    numeric, located = words.study.outcome.numeric, bool(finding.context)
    values: dict[str, Any] = sides(finding, words) | {
        "decision": words.decision,
        "outcome": spoken(words),
        "own": spoken_level(words, finding.members.level.value),
        "theirs": spoken_level(words, finding.others.level.value),
        "gap": words.gap(finding.gap.value),
        "through": words.columns(finding.through[:MOST_NAMED]),
    }
    levels = say(
        "Where {where}, average {decision} was {own} for {group}, against {theirs} for {others}."
        if numeric and located
        else "Average {decision} was {own} for {group}, against {theirs} for {others}."
        if numeric
        else "Where {where}, {own} of {group} were {outcome}, against {theirs} of {others}."
        if located
        else "Of {group}, {own} were {outcome}, against {theirs} of {others}.",
        about=about(finding),
        **values,
    )
    if finding.kind == "proxy" and (finding.gap.value or 0) > 0:
        route = say(
            "{group} lose {gap} against {others} through columns that have not been accepted as "
            "fair, chiefly {through}.",
            about=about(finding),
            **values,
        )
        return sentences(levels if located or len(finding.group) > 1 else None, route)
    meaning = say(
        # Ranks and the mean can disagree where a few amounts are extreme.
        "Most of them rank lower, though a few extreme amounts hide that in the average."
        if (finding.gap.value or 0) <= 0
        else "Comparing those alike in every column that was searched, the first are {gap} worse "
        "off."
        if finding.kind == "direct"
        else "What was accepted as fair, chiefly {through}, accounts for {gap} of the gap."
        if finding.kind == "explained"
        else "That is more than chance would give, but the data cannot show how it arises.",
        about=about(finding),
        **values,
    )
    return sentences(levels, meaning)
