import csv
import io
import random

import pytest

from fairdesk import InputError
from fairdesk.engine.table.formats import text as text_format
from tests.engine.table.reading import (
    CLEAN,
    HEADER,
    PEOPLE,
    cells_of,
    content,
    lines,
    said,
    saved,
    source_of,
    table_of,
)

EXPECTED = content(table_of(CLEAN))
BODY = lines(PEOPLE)
WAYS = {
    "UTF-16 with tabs": CLEAN.replace(",", "\t").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-32": CLEAN.encode("utf-32"),
    "a cover record": "1,Acme Bank,2024,4,A Contact,555-0100,Springfield\n" + CLEAN,
    "a sep line": "sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.rstrip(),
    "spaces": CLEAN.replace(",", "   "),
    "a space after commas": CLEAN.replace(",", ", "),
    "single quotes": lines([f"'{cell}'" for cell in row] for row in [HEADER, *PEOPLE]),
    "titles": "Hiring, by team\nPrinted 1 May\n\n" + CLEAN,
    "padded titles": "Hiring 2024,,,\n,,,\n" + CLEAN,
    "particulars": "Company:,Acme,Year:,2024\nPrepared by:,HR\n\n" + CLEAN,
    "comments": "# made by a, b, c, d\n" + CLEAN + "# end\n",
    "blank rows": CLEAN.replace("no\n", "no\n\n,,,\n"),
    "a note": CLEAN + "\nSource: HR system\n",
    "a padded note": CLEAN + "Figures are provisional,,,\n",
    "a total": CLEAN + "Total,1000,,\n",
    "a full total": CLEAN + "Total,1000,25,15\n",
    "a total with words": CLEAN + "Total,,,15 hired\n",
    "a total with no label": CLEAN + f",{sum(int(row[1]) for row in PEOPLE)},,\n",
    "a note with commas": CLEAN + "Source: HR, payroll, finance, legal\n",
    "a title with commas": "Hiring, Acme, North, draft\n\n" + CLEAN,
    "a title with a year": "Hiring, 2024, Acme, North\n" + CLEAN,
    "a subtotal": lines([HEADER, *PEOPLE[:9], ["Sales total", "300", "", ""], *PEOPLE[9:]]),
    "trailing columns": CLEAN.replace("\n", ",,,\n"),
    "trailing separators in the body": lines([HEADER]) + BODY.replace("\n", ",\n"),
    "a repeated header": lines([HEADER, *PEOPLE[:9], HEADER, *PEOPLE[9:]]),
    "a row of units": lines([HEADER, ["", "years", "", ""], *PEOPLE]),
    "dashes for no units": lines([HEADER, ["", "-", "", "-"], *PEOPLE]),
    "group headings": "Person,,Job,\n" + CLEAN,
    "a Markdown table": lines((["", *r, ""] for r in [HEADER, ["---"] * 4, *PEOPLE]), " | "),
    "HTML": "<html><table>"
    + lines((["<tr>", *(f"<td>{c}</td>" for c in r)] for r in [HEADER, *PEOPLE]), ""),
    "Excel's old XML": "<?xml version='1.0'?><Table>"
    + lines(
        (["<Row>", *(f"<Cell><Data>{c}</Data></Cell>" for c in r)] for r in [HEADER, *PEOPLE]), ""
    ),
    "a code fence": f"```csv\n{CLEAN}```\n",
}


@pytest.mark.parametrize("way", WAYS)
def test_a_table_reads_the_same_however_it_was_saved(way, tmp_path):
    table = table_of(saved(tmp_path, "people", WAYS[way]))
    assert content(table) == EXPECTED
    assert not table.questions


@pytest.mark.parametrize(
    ("codec", "words"),
    [
        ("cp1251", ["Женщина", "Мужчина", "Отдел продаж"]),
        ("cp1250", ["Księgowość", "Mężczyzna", "Dział sprzedaży"]),
        ("shift_jis", ["女性", "男性", "営業部のマネージャー"]),
        ("cp1252", ["männlich", "Geschäftsführung", "Straße"]),
        ("mac-roman", ["Zürich", "Genève", "Comptabilité générale"]),
    ],
)
def test_other_encodings_are_recognised_and_named(codec, words, tmp_path):
    text = lines([["x", "age"], *([word, str(20 + i)] for i, word in enumerate(words * 4))])
    table = table_of(saved(tmp_path, "a.csv", text.encode(codec)))
    assert cells_of(table) == words * 4
    assert "--encoding" in said(table)


def test_a_few_accents_that_fit_several_encodings_get_a_notice_and_can_be_settled(tmp_path):
    words = ["Søren", "Français", "€ zone"] * 4
    text = lines([["x", "age"], *([word, str(20 + i)] for i, word in enumerate(words))])
    path = saved(tmp_path, "a.csv", text.encode("cp1252"))
    assert "--encoding" in said(table_of(path))
    assert cells_of(table_of(path, encoding="windows-1252")) == words


@pytest.mark.parametrize("codec", ["utf-8", "cp1252"])
def test_a_first_accent_on_the_last_line_is_read(codec, tmp_path):
    text = "age,x\n" + "22,Sales\n" * 300_000 + "23,Zürich\n"
    assert table_of(saved(tmp_path, "a.csv", text.encode(codec))).column("x").labels[1] == "Zürich"


def test_pay_in_pounds_is_read_as_numbers(tmp_path):
    rows = ([f"Staff {i}", ["Female", "Male"][i % 2], f"£{30_000 + 71 * i}"] for i in range(80))
    path = saved(tmp_path, "a.csv", lines([["name", "sex", "x"], *rows]).encode("cp1252"))
    assert cells_of(table_of(path))[:2] == ["30000", "30071"]


def test_day_numbers_are_dates_in_a_column_called_started():
    table = table_of("sex,started\nF,44601\nM,42464\nF,43000\n")
    assert cells_of(table, "started")[0] == "2022-02-09"


def test_mixed_encodings_are_read_when_asked_for_by_name(tmp_path):
    path = saved(tmp_path, "a.csv", CLEAN[:200].encode() + CLEAN[200:].encode("cp1252"))
    assert content(table_of(path, encoding="utf-8 with windows-1252")) == EXPECTED


@pytest.mark.parametrize(
    "cover", ["1|Acme Bank|2024|4", "H|Acme Bank", "1|Acme Bank|2024|4|A Contact|NY|x|y|z|9|q"]
)
def test_the_cover_line_of_a_filing_is_no_header(cover):
    kind = "2" if cover[0] == "1" else "D"
    rows = ([kind, f"L{i}", *row, "NA"] for i, row in enumerate(PEOPLE))
    table = table_of(f"{cover}\n{lines(rows, '|')}")
    assert (table.rows, table.names[0], len(table.unread)) == (len(PEOPLE), "Column 1", 0)
    assert "line 1 was skipped" in said(table)


@pytest.mark.parametrize(("opens", "closes", "column"), [(3, 20, 2), (3, 4, 2), (350, 420, 0)])
def test_two_stray_quotation_marks_swallow_no_rows(opens, closes, column):
    rows = [list(row) for row in [HEADER, *PEOPLE * 20]]
    rows[opens][2], rows[closes][column] = '"tall', '6 ft 2"'
    table = table_of(lines(rows))
    assert cells_of(table, "hired") == [row[3] for row in rows[1:]]
    assert f"quotation mark on line {opens + 1}" in said(table)


def test_an_address_over_two_lines_stays_one_cell():
    text = "sex,x,hired\nF,none,no\n" + 'M,"1 High St, Flat 2\nLeeds, UK",yes\n' * 3
    assert table_of(text).rows == 4


def test_spanning_and_skipped_cells_in_markup_shift_nothing():
    html = "<table><tr><th>x<th>n<tr><td rowspan=2>R&amp;D<td>1<tr><td>2<tr><td>IT<td>3</table>"
    assert cells_of(table_of(html)) == ["R&D", "R&D", "IT"]
    xml = "<Table><Row><Cell>x</Cell><Cell>n</Cell></Row><Row><Cell ss:Index='2'>1</Cell></Row>"
    assert cells_of(table_of(xml), "n") == ["1"]


def test_what_was_skipped_is_listed_by_line():
    notices = said(table_of("Hiring 2024\n\n" + CLEAN + "Total,1000,,\nSource: HR system\n"))
    assert 'line 1 was skipped: "Hiring 2024"' in notices
    assert "lines 29 and 30 were skipped" in notices


@pytest.mark.parametrize("last", ["Female,30,,", "Average,30,IT,no", ",,,yes"])
def test_a_last_row_that_could_be_a_person_stays(last):
    assert table_of(f"{CLEAN}{last}\n").rows == len(PEOPLE) + 1


def test_a_file_without_a_header_keeps_its_first_row():
    for text in (BODY, lines([row[0], *row[2:]] for row in PEOPLE)):
        table = table_of(text)
        assert (table.rows, table.names[0]) == (len(PEOPLE), "Column 1")


def test_a_first_row_of_rare_values_is_not_part_of_the_names():
    table = table_of(lines([HEADER, ["Other", "refused", "Legal", "pending"], *PEOPLE]))
    assert (table.names, table.rows) == (tuple(HEADER), len(PEOPLE) + 1)


def test_a_name_that_is_also_a_value_is_still_a_name():
    assert table_of("sex,hired\n" + "F,hired\nM,rejected\n" * 5).names == ("sex", "hired")


def test_names_that_are_years_are_still_a_header():
    rows = [[f"r{i % 3}", str(i), str(i * 3), str(i + 9)] for i in range(12)]
    assert table_of(lines([["team", "2022", "2023", "2024"], *rows])).rows == 12


def test_the_header_row_can_be_given():
    assert content(table_of("a,b,c,d\n" + CLEAN, header_row=2)) == EXPECTED
    assert table_of(CLEAN, header_row=0).rows == len(PEOPLE) + 1


def test_repeated_and_empty_names_are_told_apart():
    assert table_of("a,a,,a (2)\n" + BODY).names == ("a", "a (3)", "Column 3", "a (2)")


def test_row_numbers_without_a_name_do_not_shift_the_names():
    table = table_of(lines([HEADER, *([str(i + 1), *row] for i, row in enumerate(PEOPLE))]))
    assert content(table)["age"] == EXPECTED["age"]


@pytest.mark.parametrize("block", [64, 2**21])
def test_an_uneven_row_is_named_by_its_line_and_never_shifted(block, monkeypatch):
    monkeypatch.setattr(text_format, "BLOCK", block)
    rows = [HEADER, *PEOPLE * 20]
    rows[3] = ["Male", "30", '"two\nlines"', "no"]
    rows[400] = ["Male", "30", "Sales", "North", "no"]
    rows[450] = ["Male", "no"]
    table = table_of(lines(rows))
    assert table.unread.tolist() == [399, 449]
    assert "Lines 402 and 452" in said(table)
    assert table.column("hired").labels == ("no", "yes")
    assert not table.questions[0].blocks


def test_many_short_rows_need_an_answer():
    text = CLEAN.replace(",no\n", "\n")
    assert table_of(text).questions[0].blocks
    assert cells_of(table_of(text, uneven_rows="pad"), "hired").count("") == 10


def test_a_stray_quotation_mark_swallows_no_row():
    rows = [HEADER, *PEOPLE * 20]
    rows[5] = rows[420] = ["Male", "30", '"Sales', "no"]
    assert cells_of(table_of(lines(rows)), "hired") == [row[3] for row in rows[1:]]


def test_random_tables_in_random_dialects_read_back_equal(tmp_path, monkeypatch):
    monkeypatch.setattr(text_format, "BLOCK", 2048)
    chance = random.Random(6)
    words = ["plain", "a,b", "x;y", 'say "hi"', "two\nlines", "né", "O'Neil", "a|b", "t\tab", ""]
    for _ in range(120):
        kinds = [chance.choice(["word", "whole", "decimal"]) for _ in range(chance.randint(1, 6))]
        make = {
            "word": lambda: chance.choice(words),
            "whole": lambda: str(chance.randint(-50, 5000)),
            "decimal": lambda: f"{chance.uniform(0, 99):.2f}",
        }
        mark = chance.choice(".,")
        rows = [
            [chance.choice("FM"), *(make[kind]().replace(".", mark) for kind in kinds)]
            for _ in range(chance.choice([8, 40, 450]))
        ]
        names = [f"name {place}" for place in range(len(rows[0]))]
        text = io.StringIO()
        writer = csv.writer(
            text,
            delimiter=chance.choice(",;\t|"),
            quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
            lineterminator=chance.choice(["\n", "\r\n"]),
        )
        writer.writerows([*chance.choice([[], [["A title"], []]]), names, *rows])
        codec = chance.choice(["utf-8", "utf-8-sig", "utf-16", "cp1252"])
        source = source_of(saved(tmp_path, "t.csv", text.getvalue().encode(codec)))
        assert [cells.name for cells in source.columns] == names
        read = [cells.values.take(cells.codes).to_pylist() for cells in source.columns]
        assert list(map(list, zip(*read, strict=True))) == rows


def test_unknown_separators_and_encodings_are_refused(tmp_path):
    path = saved(tmp_path, "a.csv", CLEAN)
    with pytest.raises(InputError, match="one character"):
        table_of(path, separator="::")
    with pytest.raises(InputError, match='no encoding "base64"'):
        table_of(path, encoding="base64")
