"""Picks out the finding that concerns the same people as a rule, a context or a path."""

from collections.abc import Sequence

from fairdesk.engine.conditions import Condition, Group
from fairdesk.engine.methods.findings.model import Finding


def finding_about(
    findings: Sequence[Finding], group: Group, context: Sequence[Condition], through: Sequence[str]
) -> int | None:
    """The place of the closest finding on any of this group's people; None if there is none.

    A protected column among `through`, or nothing there, stands for the direct gap.
    """
    protected = {column for column, _ in group}
    indirect = set(through) - protected
    closeness = {
        place: (
            bool(indirect & set(each.through)) if indirect else each.kind == "direct",
            set(each.group) == set(group),
            set(each.context) == set(context),
            each.kind != "explained",
        )
        for place, each in enumerate(findings)
        if set(each.group) & set(group)
    }
    return max(closeness, key=closeness.__getitem__, default=None)
