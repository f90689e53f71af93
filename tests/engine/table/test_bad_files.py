import gzip
import io
import os
import random
from contextlib import suppress
from types import SimpleNamespace

import pytest
import xlsxwriter

from fairdesk import InputError
from fairdesk.engine.errors import Cancelled
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import limits, offers, open_source, suggest
from fairdesk.engine.table.formats.workbooks import read_workbook
from fairdesk.engine.table.source import Cells
from fairdesk.engine.table.summary import summarise
from tests.engine.table.reading import CLEAN, said, saved, source_of, table_of
from tests.engine.table.test_formats import WRITERS, zipped

# More rounds, for a longer hunt: FAIRDESK_FUZZ=20000 pytest tests/engine/table/test_bad_files.py
ROUNDS = int(os.environ.get("FAIRDESK_FUZZ", "300"))


def locked_zip():
    data = bytearray(zipped(a_csv=CLEAN))
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    return bytes(data)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"sex,age\n", "no rows"),
        (random.Random(1).randbytes(4000), "binary"),
        (b"%PDF-1.7\n", "PDF"),
        (b"<html><table>", "web page"),
        (b'[{"sex": "F"}]', "JSON"),
        (b"just some words\nand more\n", "plain text"),
        (locked_zip(), "password"),
        (b"\xd0\xcf\x11\xe0" + bytes(600) + "EncryptedPackage".encode("utf-16-le"), "password"),
        (gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a")))), "many times"),
        (b"a,b\n1," + b"x" * 120_000, "100,000 characters"),
        (b"a,b\n1," + b"x" * 200_000, "100,000 characters"),
        (b"a," * 6000 + b"\n" + b"1," * 6000, "5,000 columns"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_bad_file_gets_its_own_message(data, message, tmp_path):
    with pytest.raises(InputError, match=message):
        table_of(saved(tmp_path, "a.xlsx", data))


def test_a_missing_file_and_a_folder_are_named(tmp_path):
    with pytest.raises(InputError, match="no file"):
        table_of(tmp_path / "a.csv")
    with pytest.raises(InputError, match="folder"):
        table_of(tmp_path)


def test_a_misnamed_table_opens_with_a_notice(tmp_path):
    assert "ends in .xls" in said(table_of(saved(tmp_path, "a.xls", CLEAN)))


@pytest.mark.parametrize(("limit", "message"), [("MOST_ROWS", "rows"), ("MOST_BYTES", "unpacked")])
def test_limits_are_enforced(limit, message, tmp_path, monkeypatch):
    path = saved(tmp_path, "a.gz", gzip.compress(CLEAN.encode() * 200))
    monkeypatch.setattr(limits, limit, 2000)
    with pytest.raises(InputError, match=message):
        table_of(path)


def test_a_table_that_will_not_fit_in_memory_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits.psutil, "virtual_memory", lambda: SimpleNamespace(available=1000))
    with pytest.raises(InputError, match="memory"):
        table_of(CLEAN * 50)


def test_a_sheet_too_wide_to_load_is_refused_by_its_name_and_last_cell():
    data = io.BytesIO()
    with xlsxwriter.Workbook(data) as book:
        sheet = book.add_worksheet("Wide")
        sheet.write_row("A1", range(16_384))
        sheet.write_row("A1048576", ["a", "b"])
    with pytest.raises(InputError, match='"Wide" reach as far as XFD1048576'):
        read_workbook(data.getvalue(), Reading(), Progress())


@pytest.mark.parametrize("name", WRITERS)
def test_a_bug_of_ours_is_never_called_damage(name, tmp_path, monkeypatch):
    def bug(*_):
        raise ValueError("ours")

    WRITERS[name](tmp_path / name)
    monkeypatch.setattr(Cells, "__init__", bug)
    with pytest.raises(ValueError, match="ours"):
        table_of(tmp_path / name)


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.zip", "a.csv.gz", "a.csv.bz2", "a.sav"])
def test_mangled_bytes_raise_nothing_but_input_error(name, tmp_path):
    WRITERS[name](tmp_path / name)
    whole, chance, refused = (tmp_path / name).read_bytes(), random.Random(3), 0
    for _ in range(ROUNDS // 6):
        data = bytearray(whole)
        for _ in range(chance.randint(1, 4)):
            data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            source_of(saved(tmp_path, name, bytes(data)))
        except InputError:
            refused += 1
    assert refused


@pytest.mark.parametrize("name", WRITERS)
def test_reading_can_be_cancelled(name, tmp_path):
    WRITERS[name](tmp_path / name)
    progress = Progress()
    progress.cancel()
    with pytest.raises(Cancelled):
        open_source(tmp_path / name, Reading(), progress)


PIECES = [
    *(b",", b";", b"\t", b"\n", b"\r", b'"', b"'", b"\\", b" ", b"\x00", b"\xff", b"\xc3", b"%"),
    *(b"1.234", b"1,234", b"1e999", b"-", b"(", b"$", b"999999", b"0", b"NA", b"Total", b"{", b"#"),
    *(b"sep=", b"\xef\xbb\xbf", b"31/02/2020", b"0000-00-00", "٣²İ".encode(), b"9" * 30, b"1e308"),
]
SEEDS = [
    CLEAN.encode(),
    b"a;b;date\n1,5;$3;1/2/20\n2,5;$4;3/4/20\n3;5;5/6/20\n",
    b"@relation r\n@attribute a {x,y}\n@attribute b real\n@data\nx,1\n{1 2}\n'y',3\n",
    b"<table><tr><th>x<th>n<tr><td rowspan=2>a<td>1<tr><td>2<tr><td colspan=2>b</table>",
    b"x\n1\n",
    b"",
]


def test_mangled_text_raises_nothing_but_input_error(tmp_path):
    chance, opened = random.Random(2), 0
    for _ in range(ROUNDS):
        data = bytearray(chance.choice(SEEDS))
        for _ in range(chance.randint(1, 12)):
            place = chance.randint(0, len(data))
            data[place : place + chance.choice([0, 0, 1, 5, 40])] = chance.choice(PIECES)
        reading = chance.choice(
            [
                {},
                {},
                {},
                {"header_row": chance.randint(-1, 4), "header_lines": chance.randint(0, 3)},
            ]
        )
        with suppress(InputError):
            table = table_of(saved(tmp_path, "a", bytes(data)), **reading)
            suggest(table), offers(table), list(map(summarise, table.columns))
            opened += 1
    assert opened > ROUNDS / 4
