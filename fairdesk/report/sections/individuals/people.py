"""The people flagged, and one of them beside their neighbours."""

import numpy as np

from fairdesk.engine.methods.individuals import CaseDetail, Neighbours, Side, SituationTest
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column
from fairdesk.report.blocks import Cell, Paragraph, Row, Table
from fairdesk.report.numbers import Number, remark, spell
from fairdesk.report.words import gap_style, level_style

MOST_NEIGHBOURS = 100
MOST_NEIGHBOUR_COLUMNS = 30
TREATED: dict[Side, str] = {"harmed": "treated worse", "favoured": "treated better"}

PersonBlocks = tuple[Paragraph, Table, Table]


def list_table(study: Study, test: SituationTest, side: Side, most: int) -> Table:
    flagged, outcome = test.flagged(side), study.outcome
    level = level_style(outcome)
    counts = [study.basis.count] if study.basis.count else []
    rows = (
        Row(
            (
                str(row + 1),
                test.labels[flagged.groups[place]],
                *(_cell(study, name, row) for name in (*counts, outcome.name)),
                Number(float(flagged.own[place]), level),
                Number(float(flagged.other[place]), level),
                Number(float(flagged.difference[place]), gap_style(outcome)),
            )
        )
        for place, row in enumerate(flagged.rows[:most])
    )
    what = f"average {outcome.name}" if outcome.numeric else "share of good outcomes"
    part = f" The strongest {most:,} of {len(flagged.rows):,} are shown." * (
        len(flagged.rows) > most
    )
    return Table(
        f"People {TREATED[side]} than their neighbours, by {test.column}",
        ("Row", test.column, *counts, outcome.name, "Own group", "Other group", "Difference"),
        tuple(rows),
        f"Own and other group: the {what} among the neighbours in each.{part}",
        personal=True,
    )


def list_columns(study: Study, test: SituationTest, side: Side) -> list[Column]:
    """The whole list for export: the test's figures, then every column of the people's rows."""
    flagged = test.flagged(side)
    figures = {
        "Row": flagged.rows + 1.0,
        "Neighbours in own group": flagged.own,
        "Neighbours in other group": flagged.other,
        "Difference": flagged.difference,
    }
    return [
        *(Column.of_numbers(name, np.round(numbers, 6)) for name, numbers in figures.items()),
        *(column.take(flagged.rows) for column in study.table.columns),
    ]


def person_blocks(study: Study, test: SituationTest, person: CaseDetail) -> PersonBlocks:
    outcome, grouping = study.outcome, study.grouping(test.column)
    code = grouping.column.codes[study.row_of[person.row]]
    own = f"{test.column} is {test.labels[code]}"
    other = f"{test.column} is {'not ' * int(code == test.reference)}{test.labels[test.reference]}"
    levels = [spell(each.level, level_style(outcome)) for each in (person.other, person.own)]
    found = f"the average is {levels[0]}" if outcome.numeric else f"{levels[0]} had a good outcome"
    sentence = Paragraph(
        f"In row {person.row + 1}, {own} and {outcome.name} is "
        f"{_cell(study, outcome.name, person.row)}. Of the {person.k} most similar people whose "
        f"{other}, {found}, against {levels[1]} of those whose {own}.",
        "lead",
        people=1,
    )
    return (
        sentence,
        _neighbours_table(study, test, person, person.other, f"The nearest whose {other}"),
        _neighbours_table(study, test, person, person.own, f"The nearest whose {own}"),
    )


def _neighbours_table(
    study: Study, test: SituationTest, person: CaseDetail, near: Neighbours, title: str
) -> Table:
    names = (study.outcome.name, *test.compared_on[:MOST_NEIGHBOUR_COLUMNS])
    shared = not np.allclose(near.places, 1)

    def line(row: int, *figures: Number) -> tuple[Cell, ...]:
        cells = (_cell(study, name, row) for name in names)
        return (str(row + 1), *cells, *figures[: 1 + shared])

    rows = [Row(line(person.row, remark("this person"), remark("")), emphasised=True)]
    for row, far, places in zip(
        near.rows[:MOST_NEIGHBOURS], near.distances, near.places, strict=False
    ):
        rows.append(Row(line(int(row), Number(float(far)), Number(float(places), "ratio"))))
    note = "Equally near people share the last places."
    more = f" Only the first {MOST_NEIGHBOURS} rows are shown."
    return Table(
        title,
        ("Row", *names, "Distance", *(["Counts for"] if shared else [])),
        tuple(rows),
        (note * shared + more * (len(near.rows) > MOST_NEIGHBOURS)).strip(),
        personal=True,
    )


def _cell(study: Study, name: str, row: int) -> str:
    column = study.table.column(name)
    code = int(column.codes[row])
    if column.kind == "number" and code != column.missing_code:
        return format(float(column.numbers[code]), ".7g" if column.numbers[-1] < 1e6 else ".12g")
    return column.text(code) or "blank"
