"""Which groups of a table of rates lead, and which totals they add up to."""

from dataclasses import replace

from fairdesk.engine.methods.rates.selection import GroupRate, RateTable
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Row
from fairdesk.report.numbers import remark

LEADING_ROWS = 16
NOT_COMPARED = remark("–")


def families(each: GroupRate) -> tuple[str, ...]:
    """The totals that a group adds up to with others: one for each of its columns left out."""
    return tuple(
        f"all {column} within {[pair for pair in each.group if pair[0] != column]}"
        for column, _ in each.group
    )


def leading(table: RateTable) -> GroupRate | None:
    """The group to lead with: the widest of the best-shown gaps, against a group if any is."""

    def rank(each: GroupRate) -> tuple[bool, bool, bool, bool, float]:
        assert each.versus
        gap, evidence = each.versus.gap.value or 0, each.versus.evidence
        shown = is_shown(evidence)
        return shown and gap > 0, evidence == "strong", shown, not each.small, gap

    return max((each for each in table.groups if each.versus), key=rank, default=None)


def largest(table: RateTable, most: int) -> list[GroupRate]:
    """The largest groups, in the table's order."""
    kept = {each.group for each in sorted(table.groups, key=lambda each: -each.people)[:most]}
    return [each for each in table.groups if each.group in kept]


def led(table: RateTable, rows: list[Row], groups: list[GroupRate]) -> tuple[Row, ...]:
    """With all but the largest groups as detail."""
    large = {each.group for each in largest(table, LEADING_ROWS)}
    pairs = zip(rows, groups, strict=True)
    return tuple(replace(line, detail=each.group not in large) for line, each in pairs)
