"""A list as it stands, beside the list as it might be."""

from fairdesk.engine.methods.pools import AgeCuts, Pools, PoolTest
from fairdesk.engine.stats.evidence import Grade, is_shown
from fairdesk.report.blocks import Cell, Row, Table
from fairdesk.report.messages import fixed, say
from fairdesk.report.numbers import Number
from fairdesk.report.sections.pools.telling import Telling
from fairdesk.report.sections.rates.phrases import graded

WARNING = (
    "This is a what-if: your data, the answer and the report do not change. Choosing who stays or "
    "goes by age, sex or race is itself unlawful in most places, even to even out the figures. "
    "Change a list only for reasons to do with the job, applied to everyone, and take legal advice."
)
Figures = tuple[Pools, AgeCuts]


def comparison(now: Figures, then: Figures, tell: Telling) -> Table:
    rows = []
    for (label, test, grade), (_, new, new_grade) in zip(
        _lines(now, tell), _lines(then, tell), strict=True
    ):
        cells: tuple[Cell, ...] = (label, *_cells(test, grade, tell), *_cells(new, new_grade, tell))
        worse = is_shown(new_grade) and new.shortfall > 0
        rows.append(Row(cells, min(test.people), emphasised=new != test and worse, worse=worse))
    changed = say("What if: {outcome}", outcome=tell.outcome)
    header = (
        "Group",
        tell.header,
        "Expected",
        "Evidence",
        changed,
        "Expected then",
        "Evidence then",
    )
    return Table("The list as it is, and as it would be", header, tuple(rows))


def _lines(figures: Figures, tell: Telling) -> list[tuple[str, PoolTest, Grade]]:
    pools, ages = figures
    cuts = [(say("Aged {age} and over", age=fixed(c.age)), c.test, c.evidence) for c in ages.cuts]
    others = (each for each in pools.groups if each.group[0][0] != ages.column)
    return [*cuts, *((tell.words.label(e.group), e.test, e.test.evidence) for e in others)]


def _cells(test: PoolTest, grade: Grade, tell: Telling) -> tuple[Number, ...]:
    _, seen, due, _ = tell.figures(test.people[0], test.observed, test.expected)
    return seen, due, graded(grade, test.shortfall > 0)
