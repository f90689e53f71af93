"""A finding in one sentence, and the names that it goes by."""

import json
from collections.abc import Sequence

from fairdesk.engine.methods.findings.model import Finding, Kind, Side
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.study import Study
from fairdesk.report.numbers import TOO_FEW, estimate, spell
from fairdesk.report.words import (
    conditions_text,
    gap_style,
    group_label,
    group_text,
    level_style,
    listing,
    sentence,
)

KIND_NAMES: dict[Kind, str] = {
    "direct": "Direct gap",
    "proxy": "Gap through other columns",
    "explained": "Explained gap",
    "unresolved": "Unresolved gap",
}
MOST_NAMED = 3
# In the order in which they matter to a reader.
WEIGHT: tuple[Kind, ...] = ("direct", "proxy", "unresolved", "explained")


def weight(finding: Finding) -> int:
    return WEIGHT.index(finding.kind)


def leading(findings: Sequence[Finding]) -> Finding:
    """The strongest of the weightiest kind."""
    return min(findings, key=weight)


def finding_key(finding: Finding) -> str:
    """The same for the same kind, group and context, whatever the data or the order of choices."""
    context = sorted(json.dumps(each.to_json(), ensure_ascii=False) for each in finding.context)
    parts = [finding.kind, sorted(finding.group), [json.loads(each) for each in context]]
    return json.dumps(parts, ensure_ascii=False)


def finding_title(finding: Finding) -> str:
    where = f", where {conditions_text(finding.context)}" if finding.context else ""
    return f"{KIND_NAMES[finding.kind]} for {group_label(finding.group)}{where}"


def list_entry(number: int, finding: Finding, study: Study) -> str:
    """A few short lines, for choosing among findings."""
    size = spell(finding.gap.value, gap_style(study.outcome))
    lines = [f"{number}. {group_label(finding.group)}"]
    if finding.context:
        lines.append(f"where {conditions_text(finding.context)}")
    named = listing(finding.through[:MOST_NAMED])
    how = {"proxy": f"through {named}", "explained": f"explained by {named}"}
    return "\n".join([*lines, f"{size}, {how.get(finding.kind, finding.kind)}"])


def who_and_where(finding: Finding) -> str:
    who = group_text(finding.group)
    return f"where {conditions_text(finding.context)}, {who}" if finding.context else who


def route(finding: Finding) -> str:
    """Such as "through other columns, chiefly grade and district"."""
    through = listing(finding.through[:MOST_NAMED])
    several = len(finding.through) > 1 and not finding.offset
    return f"through other columns, chiefly {through}" if several else f"through {through}"


def finding_sentence(finding: Finding, study: Study) -> str:
    who = who_and_where(finding)
    if (finding.gap.value or 0) <= 0:
        # Ranks and the mean can disagree where a few amounts are extreme.
        return sentence(
            f"{who} rank worse in {study.outcome.name} than others, though a few extreme amounts "
            "hide it in the average."
        )
    if finding.kind == "direct":
        comparable = spell(finding.comparable, level_style(study.outcome))
        text = f"{who} fared worse than comparable people: {_own(finding, study)}, against about "
        return sentence(f"{text}{comparable}.")
    levels = (
        f"{_own(finding, study)}, against {level_text(finding.others, study)} for everyone else"
    )
    through = listing(finding.through[:MOST_NAMED])
    if finding.kind == "proxy":
        size = spell(finding.gap.value, gap_style(study.outcome))
        return sentence(f"{who} are {size} worse off {route(finding)}. In all, {levels}.")
    if finding.kind == "explained":
        verb = "accounts" if len(finding.through) == 1 else "account"
        return sentence(f"{who} fared worse ({levels}), but {through} {verb} for the gap.")
    return sentence(f"{who} fared worse: {levels}.")


def level_text(side: Side, study: Study) -> str:
    return spell(side.level.value, level_style(study.outcome))


def gap_text(gap: Measure, study: Study) -> str:
    """Such as "8.0 points (95% interval 5.2 to 10.8)"."""
    if gap.value is None or gap.interval is None:
        return TOO_FEW
    return estimate(gap, gap_style(study.outcome))


def fewest(finding: Finding) -> int:
    """The smallest set of people that the finding speaks of."""
    return min(finding.members.people, finding.others.people)


def _own(finding: Finding, study: Study) -> str:
    level = level_text(finding.members, study)
    if study.outcome.numeric:
        return f"their {study.outcome.name} averaged {level}"
    return f"{level} had a good outcome"
