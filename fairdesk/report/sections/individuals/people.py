"""The people flagged, one of them beside their neighbours, and any two side by side."""

import numpy as np

from fairdesk.engine.methods.individuals import CaseDetail, Neighbours, Side, SituationTest
from fairdesk.engine.study import Study
from fairdesk.engine.table.model import Column
from fairdesk.report.blocks import Cell, Paragraph, Row, Table
from fairdesk.report.messages import Name, Vocabulary, fixed, name, say, sentences
from fairdesk.report.numbers import Number, remark
from fairdesk.report.sections.individuals.overview import reference_of

MOST_NEIGHBOURS = 100
MOST_NEIGHBOUR_COLUMNS = 30
TREATED: dict[Side, str] = {"harmed": "treated worse", "favoured": "treated better"}

PersonBlocks = tuple[Paragraph, Table, Table]


def find_row(words: Vocabulary, typed: str) -> int | None:
    """By identifier, or else by number, as in "12" or "row 12". Counted from 0."""
    column, typed = words.identifier, typed.strip()
    if column and typed:
        for code in range(column.missing_code):
            if column.text(code).casefold() == typed.casefold():
                return int(np.argmax(column.codes == code))
    digits = typed.casefold().removeprefix("row").replace(",", "").strip()
    if digits.isdecimal() and len(digits) < 12 and 1 <= int(digits) <= words.study.table.rows:
        return int(digits) - 1
    return None


def list_table(words: Vocabulary, test: SituationTest, side: Side, most: int) -> Table:
    flagged, study = test.flagged(side), words.study
    numeric, way = study.outcome.numeric, 1 if side == "harmed" else -1
    shown = (*filter(None, [study.basis.count]), study.outcome.name)
    rows = []
    for place, row in enumerate(flagged.rows[:most].tolist()):
        if numeric:
            last = words.amount(way * float(flagged.shortfall[place]))
        else:
            last = words.level(float(flagged.own[place]))
        cells = (name(test.labels[flagged.groups[place]]), *(_cell(words, c, row) for c in shown))
        rows.append(
            Row((*_who(words, row), *cells, words.level(float(flagged.other[place])), last))
        )
    note = say(
        "Comparators: the average among the most similar in the other group. The last column is "
        "how far this person's own amount is from that."
        if numeric
        else "The share who were {good} among the most similar in the other group (comparators), "
        "and in their own.",
        good=words.good,
    )
    order = "Those around whom the groups differ most come first."
    more = say("The first {count} are shown.", count=fixed(most))
    last_title = "Own group" if not numeric else "Shortfall" if way > 0 else "Excess"
    return Table(
        say(
            "{people} treated worse than their neighbours, by {column}"
            if side == "harmed"
            else "{people} treated better than their neighbours, by {column}",
            people=words.people,
            column=words.column(test.column),
        ),
        (*_who_header(words), *map(words.column, (test.column, *shown)), "Comparators", last_title),
        tuple(rows),
        sentences(note, order, more if len(flagged.rows) > most else None),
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
        "Own shortfall": flagged.shortfall,
    }
    return [
        *(Column.of_numbers(title, np.round(numbers, 6)) for title, numbers in figures.items()),
        *(column.take(flagged.rows) for column in study.table.columns),
    ]


def person_blocks(words: Vocabulary, test: SituationTest, person: CaseDetail) -> PersonBlocks:
    study, row = words.study, person.row
    outcome, grouping = study.outcome, study.grouping(test.column)
    code, amount = int(grouping.column.codes[study.row_of[row]]), outcome.y[study.row_of[row]]
    own = words.group(grouping.group(code))
    rest = say("{people} of other groups", people=words.people)
    others = rest if code == test.reference else words.group(reference_of(test))
    sentence = say(
        "For {person}, {decision} is {value}. The {k} most similar {others} average {theirs}, so "
        "this is {gap} less. The most similar {group} average {ours}."
        if outcome.numeric and amount < person.other.level
        else "For {person}, {decision} is {value}. The {k} most similar {others} average {theirs}, "
        "so this is {gap} more. The most similar {group} average {ours}."
        if outcome.numeric
        else "For {person}, {decision} is {value}. Of the {k} most similar {others}, {theirs} were "
        "{good}, against {ours} of the most similar {group}.",
        about=1,
        person=words.individual(row),
        decision=words.decision,
        value=_cell(words, outcome.name, row),
        k=fixed(person.k),
        others=others,
        theirs=words.level(person.other.level),
        gap=words.gap(abs(float(amount) - person.other.level)),
        group=own,
        ours=words.level(person.own.level),
        good=words.good,
    )
    theirs, ours = (
        _neighbours_table(words, test, person, near, say("The nearest {group}", group=group))
        for near, group in ((person.other, others), (person.own, own))
    )
    return Paragraph(sentence, "lead"), theirs, ours


def pair_table(words: Vocabulary, test: SituationTest, first: int, second: int) -> Table:
    """Every column of two rows: the group, the decision and those matched on, then the rest."""
    study, rows = words.study, []
    parts = {test.column: "the group", study.outcome.name: "the decision"}
    parts |= dict.fromkeys(test.compared_on, "matched on")
    for column in map(study.table.column, dict.fromkeys((*parts, *study.table.names))):
        differs = column.code_at(first) != column.code_at(second)
        values = (_cell(words, column.name, row) for row in (first, second))
        cells = words.column(column.name), *values, "differs" if differs else "same"
        rows.append(Row((*cells, parts.get(column.name, "")), emphasised=differs))
    one, two = words.individual(first), words.individual(second)
    return Table(
        say("Side by side: {first} and {second}", first=one, second=two),
        ("Column", one, two, "Alike?", "Its part"),
        tuple(rows),
        "Bold marks where they differ. What the table does not hold may still tell them apart.",
        personal=True,
    )


def _neighbours_table(
    words: Vocabulary, test: SituationTest, person: CaseDetail, near: Neighbours, title: str
) -> Table:
    columns = (words.study.outcome.name, *test.compared_on[:MOST_NEIGHBOUR_COLUMNS])
    shared = not np.allclose(near.places, 1)

    def line(row: int, *figures: Number) -> tuple[Cell, ...]:
        cells = (_cell(words, column, row) for column in columns)
        return (*_who(words, row), *cells, *figures[: 1 + shared])

    rows = [Row(line(person.row, remark("this person"), remark("")), emphasised=True)]
    for row, far, places in zip(
        near.rows[:MOST_NEIGHBOURS], near.distances, near.places, strict=False
    ):
        rows.append(Row(line(int(row), Number(float(far)), Number(float(places), "ratio"))))
    note = "Equally near people share the last places." * shared
    more = say("Only the first {count} rows are shown.", count=fixed(MOST_NEIGHBOURS))
    return Table(
        title,
        (*_who_header(words), *map(words.column, columns), "Distance", *["Counts for"] * shared),
        tuple(rows),
        sentences(note, more if len(near.rows) > MOST_NEIGHBOURS else None),
        personal=True,
    )


def _who_header(words: Vocabulary) -> tuple[str, ...]:
    """An identifier that repeats needs its row too."""
    column = words.identifier
    if column is None:
        return ("Row",)
    repeats = column.missing_code < words.study.table.rows
    return (words.column(column.name), *["Row"] * repeats)


def _who(words: Vocabulary, row: int) -> tuple[str, ...]:
    number = Name(str(row + 1), "person")
    cells = (words.individual(row), number) if words.identifier else (number,)
    return cells[: len(_who_header(words))]


def _cell(words: Vocabulary, title: str, row: int) -> Name | Number:
    column, outcome = words.study.table.column(title), words.study.outcome
    code = column.code_at(row)
    if column.kind != "number" or code == column.missing_code or column is words.identifier:
        return name(column.text(code) or "blank")
    number = float(column.numbers[code])
    if title == outcome.name and outcome.numeric:
        return words.amount(number)
    return name(format(number, ".7g" if column.numbers[-1] < 1e6 else ".12g"))
