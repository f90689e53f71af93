import bz2
import datetime
import gzip
import io
import lzma
import zipfile

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pyreadstat
import pytest
import xlsxwriter

import fairdesk
from fairdesk.engine.audit.editing import with_answer
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Compute
from fairdesk.engine.plan.questions import Unanswered
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import make_table, read_source, write_source
from tests.engine.table.reading import (
    CLEAN,
    HEADER,
    PEOPLE,
    cells_of,
    content,
    said,
    saved,
    source_of,
    table_of,
)

EXPECTED = content(table_of(CLEAN))
FRAME = pd.read_csv(io.StringIO(CLEAN))


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name.replace("_", "."), data)
    return packed.getvalue()


WRITERS = {
    "a.xlsx": lambda path: FRAME.to_excel(path, index=False),
    "a.parquet": FRAME.to_parquet,
    "a.sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "a.zsav": lambda path: pyreadstat.write_sav(FRAME, path, compress=True),
    "a.dta": lambda path: pyreadstat.write_dta(FRAME, path),
    "a.xpt": lambda path: pyreadstat.write_xport(FRAME, path),
    "a.csv.xz": lambda path: path.write_bytes(lzma.compress(CLEAN.encode())),
    "a.csv.gz": lambda path: path.write_bytes(gzip.compress(CLEAN.encode("cp1252"))),
    "a.csv.bz2": lambda path: path.write_bytes(bz2.compress(CLEAN.encode())),
    "a.zip": lambda path: path.write_bytes(zipped(a_csv=CLEAN, README_txt="About the data")),
}


@pytest.mark.parametrize("name", WRITERS)
def test_each_format_opens_by_its_content_packed_or_not(name, tmp_path):
    WRITERS[name](tmp_path / name)
    data = (tmp_path / name).read_bytes()
    for each in (data, gzip.compress(data), zipped(inner=data)):
        assert content(table_of(saved(tmp_path, "nameless", each))) == EXPECTED


@pytest.mark.parametrize("name", [name for name in WRITERS if name != "a.xpt"])
def test_a_file_that_was_cut_off_says_so(name, tmp_path):
    WRITERS[name](tmp_path / name)
    data = (tmp_path / name).read_bytes()
    with pytest.raises(fairdesk.InputError, match="cut off"):
        table_of(saved(tmp_path, name, data[: len(data) * 3 // 4]))


def test_a_portable_spss_file_opens(tmp_path):
    pyreadstat.write_por(FRAME[["sex", "age"]].rename(columns=str.upper), tmp_path / "a")
    assert content(table_of(tmp_path / "a")) == {"SEX": EXPECTED["sex"], "AGE": EXPECTED["age"]}


def test_an_archive_of_several_tables_asks_which(tmp_path):
    path = saved(tmp_path, "a.zip", zipped(a_csv="x,y\n1,2\n", b_csv=CLEAN))
    with pytest.raises(Unanswered, match=r"--member b\.csv") as asked:
        table_of(path)
    reading = with_answer(Plan(), asked.value.question.answers[1]).reading
    assert content(table_of(path, member=reading.member)) == EXPECTED


def test_a_table_is_found_on_a_later_sheet_below_merged_headings(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("About").write_column(0, 0, ["Hiring", "Made by HR"])
        sheet = book.add_worksheet("People")
        sheet.merge_range("C2:F2", "Hiring in 2024")
        sheet.merge_range("C4:D4", "Person")
        sheet.merge_range("E4:F4", "Job")
        for place, row in enumerate([HEADER, *PEOPLE]):
            sheet.write_row(4 + place, 2, [int(c) if c.isdigit() else c for c in row])
        sheet.write_row(31, 2, ["Total", 1000])
    source = source_of(tmp_path / "a.xlsx")
    assert (source.layout.sheet, source.layout.header_row) == ("People", 5)
    assert content(table_of(tmp_path / "a.xlsx")) == EXPECTED
    assert table_of(tmp_path / "a.xlsx", header_row=4, header_lines=2).names[1] == "Person age"
    assert table_of(tmp_path / "a.xlsx", sheet="1").names == ("Hiring",)


def test_merged_cells_hold_for_each_row_and_sheet_numbers_need_no_question(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("B1:B2", "team")
        sheet.merge_range("C1:D1", "score")
        sheet.write_row("C2", ["oral", "written"])
        sheet.merge_range("B3:B5", "Sales")
        for place, score in enumerate([1.234, 2.345, 3.456]):
            sheet.write_row(2 + place, 2, [score, place])
    table = table_of(tmp_path / "a.xlsx")
    assert table.names == ("team", "score oral", "score written")
    assert cells_of(table, "team") == ["Sales"] * 3
    assert cells_of(table, "score oral")[0] == "1.234"
    assert not table.questions


def test_a_second_sheet_with_a_table_is_pointed_out(tmp_path):
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        FRAME[:20].to_excel(book, sheet_name="2023", index=False)
        FRAME.to_excel(book, sheet_name="2024", index=False)
    assert 'Only "2024" was read' in said(table_of(tmp_path / "a.xlsx"))
    assert not table_of(tmp_path / "a.xlsx", sheet="2023").questions


def test_value_labels_and_declared_missing_codes_are_used(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"sex": [1, 2, 9, 1], "pay": [10, 20, 30, 998]}),
        tmp_path / "a.sav",
        variable_value_labels={"sex": {1: "Männlich", 2: "Weiblich", 9: "Refused"}},
        missing_ranges={"sex": [9], "pay": [{"lo": 990, "hi": 999}]},
    )
    table = table_of(tmp_path / "a.sav")
    assert cells_of(table, "sex") == ["Männlich", "Weiblich", "", "Männlich"]
    assert cells_of(table, "pay") == ["10", "20", "30", ""]
    assert "9 = Refused" in said(table)


def test_arff_keeps_declared_categories_quotes_and_sparse_rows():
    table = table_of(
        "% about\n@RELATION r\n@attribute 'the team' {'a, b',c}\n@attribute code {1,2,3}\n"
        "@attribute n numeric\n@data\n'a, b',1,1.234\nc,2,?\n% aside\nc,3,5\n{1 2, 2 7}\n"
    )
    assert content(table) == {
        "the team": ("category", "", ["a, b", "c", "c", "a, b"]),
        "code": ("category", "", ["1", "2", "3", "2"]),
        "n": ("number", "", ["1.234", "", "5", "7"]),
    }


def test_a_dataframe_gives_the_table_of_its_csv():
    frame = pd.DataFrame(
        {
            "flag": [True, False, True, True],
            "hit": [1.0, 0.0, np.nan, 1.0],
            "small": np.array([0.1, 0.2, 0.3, 1e-7], dtype=np.float32),
            "some": pd.array([1, None, 3, 4], dtype="Int64"),
            "kind": pd.Categorical(["a", None, "None", "a"]),
            "band": pd.cut([1, 5, 9, 9], [0, 4, 10]),
            "mixed": [1, "two", None, 2.5],
            "when": pd.to_datetime(["2020-01-31", None, "2021-03-01", "2022-12-25"]),
            "day": [datetime.date(2020, 1, day) for day in (1, 2, 3, 4)],
            "nothing": [None] * 4,
        }
    )
    assert content(table_of(frame)) == content(table_of(frame.to_csv(index=False)))


def test_a_stored_source_gives_the_identical_table_and_is_plain_parquet():
    source = source_of("Title\n" + CLEAN + "Male,30\nfemale ,31,IT,no\n")
    stored = io.BytesIO()
    write_source(source, stored)
    before, after = (make_table(s, (), Progress()) for s in (source, read_source(stored)))
    assert content(after) == content(before)
    assert (after.notices, after.questions) == (before.notices, before.questions)
    assert (after.sha256, after.unread.tolist()) == (before.sha256, [25])
    assert pq.read_table(stored)["sex"][-1].as_py() == "female "
    with pytest.raises(fairdesk.InputError, match="damaged"):
        read_source(io.BytesIO(stored.getvalue()[:-20]))


def test_the_awkward_public_files_open(data):
    shapes = {path.name: table_of(path) for path in (data / "files").iterdir()}
    assert shapes["adult_no_header.data"].rows == 2000
    assert shapes["dutch.arff"].column("household_size").kind == "category"
    assert shapes["haven_umlauts.sav"].columns[0].labels[0] == "the ä umlaut"
    assert shapes["haven_tagged-na-int.dta"].columns[0].missing.sum() == 3
    assert cells_of(shapes["haven_labelled-num-na.sav"], "VAR00002") == ["This is one", ""]
    asked = {question.column for question in shapes["loanapp_sentinel_codes.csv"].questions}
    assert asked == {"liq", "gdlin", "lines", "term", "review"}


def test_the_logib_gap_falls_at_full_time_equivalent(data):
    path = data / "files" / "logib_pay_sheet.xlsx"
    names = table_of(path).names
    table = table_of(path, Compute("FTE", "fte", (names[10], names[8])))
    women = table.column("Gender").codes == 0
    pays = (table.column(name).floats() for name in (names[10], "FTE"))
    gaps = [1 - np.nanmean(pay[women]) / np.nanmean(pay[~women]) for pay in pays]
    assert gaps == pytest.approx([0.16, 0.07], abs=0.005)
