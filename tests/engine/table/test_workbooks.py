import datetime
import io
import zipfile

import openpyxl
import pytest
import xlsxwriter

import fairdesk
from fairdesk.engine.plan.reading import Reading
from tests.engine.table.reading import HEADER, PEOPLE, cells_of, content, said, saved, table_of
from tests.engine.table.test_formats import EXPECTED

ROWS = [HEADER, *([int(cell) if cell.isdigit() else cell for cell in row] for row in PEOPLE)]
PAY = {"decision": "pay", "better": "higher", "protected": "sex", "only": "rates"}


def xlsx(also=lambda book, sheet: None):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True}) as book:
        sheet = book.add_worksheet("People")
        for place, row in enumerate(ROWS):
            sheet.write_row(place, 0, row)
        also(book, sheet)
    return data.getvalue()


def packed(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    return data.getvalue()


def cell(text, more=""):
    start = f'<table:table-cell office:value-type="string" {more}>'
    return f"{start}<text:p>{text}</text:p></table:table-cell>"


def row_of(cells, more=""):
    return f"<table:table-row {more}>{''.join(cells)}</table:table-row>"


def ods(rows, manifest=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    xml = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="People">{"".join(rows)}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return packed(
        {"mimetype": kind, "META-INF/manifest.xml": f"<m>{manifest}</m>", "content.xml": xml}
    )


def test_ods_cells_merged_downwards_hold_for_each_row(tmp_path):
    gap, covered = (
        '<table:table-cell table:number-columns-repeated="2"/>',
        "<table:covered-table-cell/>",
    )
    rows = [
        row_of([gap], 'table:number-rows-repeated="2"'),
        row_of([gap, cell("hired"), cell("x")]),
        row_of([gap, cell("yes"), cell("F", 'table:number-rows-spanned="3"')]),
        row_of([gap, cell("no"), covered], 'table:number-rows-repeated="2"'),
        row_of([gap, cell("no"), cell("M", 'table:number-rows-spanned="2"')]),
        row_of([gap, cell("yes"), covered]),
        row_of([gap, cell("yes")]),
    ]
    assert cells_of(table_of(saved(tmp_path, "a.ods", ods(rows)))) == [*"FFFMM", ""]


def test_an_ods_with_a_password_is_not_called_damaged(tmp_path):
    with pytest.raises(fairdesk.InputError, match="password"):
        table_of(saved(tmp_path, "a.ods", ods(["<<"], "<manifest:encryption-data/>")))


@pytest.mark.parametrize("at", ["ZZ60000", "XFD1048576", "XFD2", "B900000"])
def test_a_stray_cell_is_named_and_costs_nothing(at, tmp_path):
    table = table_of(saved(tmp_path, "a.xlsx", xlsx(lambda _, sheet: sheet.write(at, "x"))))
    assert content(table) == EXPECTED
    assert f'"People", what lies far from the table was not read: {at}.' in said(table)


def test_a_stray_cell_in_an_ods_is_named(tmp_path):
    rows = [row_of(map(cell, row)) for row in ROWS]
    rows.append(row_of(["<table:table-cell/>"], 'table:number-rows-repeated="999973"'))
    rows.append(row_of(['<table:table-cell table:number-columns-repeated="701"/>', cell("x")]))
    table = table_of(saved(tmp_path, "a.ods", ods(rows)))
    assert content(table) == EXPECTED
    assert "ZZ1000000" in said(table)


def test_a_stray_cell_on_another_sheet_does_not_matter(tmp_path):
    def notes(book, _):
        sheet = book.add_worksheet("Notes")
        sheet.write("A1", "a"), sheet.write("XFD1048576", "b")

    assert content(table_of(saved(tmp_path, "a.xlsx", xlsx(notes)))) == EXPECTED


def test_a_person_far_below_the_others_is_still_read(tmp_path):
    data = xlsx(lambda _, sheet: sheet.write_row("A20000", ROWS[1]))
    assert table_of(saved(tmp_path, "a.xlsx", data)).rows == len(PEOPLE) + 1


def test_a_workbook_opens_wherever_its_parts_lie(tmp_path):
    with zipfile.ZipFile(io.BytesIO(xlsx(lambda _, sheet: sheet.write("ZZ60000", 1)))) as archive:
        parts = {
            n.removeprefix("xl/"): archive.read(n).replace(b"xl/", b"") for n in archive.namelist()
        }
    table = table_of(saved(tmp_path, "a.xlsx", packed(parts)))
    assert content(table) == EXPECTED
    assert "ZZ60000" in said(table)


def test_a_workbook_opens_when_its_zip_records_two_times_for_a_part(tmp_path):
    data = bytearray(xlsx())
    for entry in zipfile.ZipFile(io.BytesIO(data)).infolist():
        data[entry.header_offset + 10] ^= 1
    assert content(table_of(saved(tmp_path, "a.xlsx", bytes(data)))) == EXPECTED


def test_durations_are_hours(tmp_path):
    def hours(book, sheet):
        sheet.write("E1", "x")
        spans = [datetime.timedelta(hours=20 + i, minutes=15) for i in range(len(PEOPLE))]
        sheet.write_column("E2", spans, book.add_format({"num_format": "[h]:mm"}))

    table = table_of(saved(tmp_path, "a.xlsx", xlsx(hours)))
    assert table.column("x").floats().tolist() == [20.25 + i for i in range(len(PEOPLE))]


def with_formulas(path, writer):
    formulas = [f"=B{row}*1000" for row in range(2, len(ROWS) + 1)]
    if writer == "no result":
        book = openpyxl.Workbook()
        for row, last in zip(ROWS, ["pay", *formulas], strict=True):
            book.active.append([*row, last])
        book.save(path)
        return path

    def add(_, sheet):
        sheet.write("E1", "pay")
        for place, formula in enumerate(formulas, start=1):
            sheet.write_formula(place, 4, formula, None, 0 if writer == "zero" else place % 7)

    path.write_bytes(xlsx(add))
    return path


@pytest.mark.parametrize("writer", ["no result", "zero"])
def test_formulas_that_were_never_calculated_are_named_as_the_cause(writer, tmp_path):
    path = with_formulas(tmp_path / "a.xlsx", writer)
    with pytest.raises(fairdesk.InputError, match='25 formulas in "pay" were never calculated'):
        fairdesk.audit(path, **PAY)
    hiring = {"decision": "hired", "favourable": "yes", "protected": "sex", "only": "rates"}
    result = fairdesk.audit(path, **hiring, reading=Reading(formulas="as-saved"))
    assert "never calculated" in result.to_json()


def test_calculated_formulas_raise_no_question(tmp_path):
    assert not table_of(with_formulas(tmp_path / "a.xlsx", "calculated")).questions


def test_real_workbooks_open(data):
    folder = data / "formats"
    assert cells_of(table_of(folder / "calamine_dates.xlsb"), "Column 1")[0] == "2021-01-01"
    assert table_of(folder / "calamine_merged.xls").names[0] == "Row Merge"
    with pytest.raises(fairdesk.InputError, match="password"):
        table_of(folder / "calamine_password.ods")
