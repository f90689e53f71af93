"""What SPSS, Stata, SAS, ARFF and Parquet files declare about their own cells."""

import datetime
import io
import struct
from decimal import Decimal

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pyreadstat
import pytest

import fairdesk
from fairdesk.engine.plan.edits import SetType
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import make_table, read_source, write_source
from fairdesk.engine.table.formats.catalogues import Catalogues
from tests.engine.table.reading import cells_of, said, saved, source_of, table_of

HIRING = {"decision": "hired", "favourable": "yes", "protected": "sex", "only": "rates"}
ARFF = "@relation r % people\n@attribute sex {F,M} % two\n@attribute hired {yes,no}\n@data\n"


def weighted_sav(path, weights, remark="x"):
    frame = pd.DataFrame(
        {"remark": remark, "sex": [*"FFMM"], "hired": ["yes", "no"] * 2, "w": weights}
    )
    pyreadstat.write_sav(frame.assign(site=1), path, column_labels={"sex": "Sex of the person"})
    data = bytearray(path.read_bytes())
    # The header names the weight by its place among 8-byte slots, here the last but one.
    struct.pack_into("<i", data, 76, struct.unpack_from("<i", data, 68)[0] - 1)
    path.write_bytes(data)
    return path


@pytest.mark.parametrize("remark", ["x", "x" * 30, "x" * 600], ids=len)
def test_the_weight_of_an_spss_file_counts_people(remark, tmp_path):
    path = weighted_sav(tmp_path / "a.sav", [20, 80, 60, 40], remark)
    result = fairdesk.audit(path, **HIRING)
    assert (result.plan.count, result.study.ledger.people) == ("w", 200)
    assert 'declares \\"w\\" as its weight' in result.to_json()
    assert fairdesk.audit(path, **HIRING, ignore="w").study.ledger.people == 4


def test_a_weight_with_fractions_is_a_survey_weight(tmp_path):
    result = fairdesk.audit(weighted_sav(tmp_path / "a.sav", [0.5, 1.5, 1, 2]), **HIRING)
    assert (result.plan.count, result.plan.weight, result.study.ledger.people) == (None, "w", 4)


def test_arff_rows_keep_their_weights(tmp_path):
    path = saved(
        tmp_path, "a.arff", ARFF + "F,yes,{5}\nF,no\n'M',yes, {3} % sure\n{0 M, 1 no}, {2}\n"
    )
    study = fairdesk.audit(path, **HIRING).study
    assert (study.ledger.used, study.ledger.people) == (4, 11)


def test_arff_comments_end_a_line_but_not_a_quotation():
    table = table_of(ARFF + "F,yes % it's checked\nM,'50% no'%,x\nF,no\n")
    assert (table.names, cells_of(table, "hired")) == (("sex", "hired"), ["yes", "50% no", "no"])


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
@pytest.mark.parametrize("labels", [{1: "poor", 2: "fair", 3: "good"}, {1: "9 or less", 3: "top"}])
def test_a_labelled_rating_as_a_number_is_its_codes(write, labels, tmp_path):
    frame = pd.DataFrame({"sex": [*"FFFMMM"], "x": [1, 2, 2, 2, 3, 3]})
    write(frame, tmp_path / "a", variable_value_labels={"x": labels})
    stored = io.BytesIO()
    write_source(source_of(tmp_path / "a"), stored)
    table = make_table(read_source(stored), [SetType("x", "number")], Progress())
    assert table.column("x").floats().tolist() == frame.x.tolist()
    result = fairdesk.audit(
        tmp_path / "a", decision="x", better="higher", protected="sex", only="rates"
    )
    assert result.study.outcome.y[result.study.row_of].tolist() == frame.x.tolist()


@pytest.mark.parametrize(
    ("write", "form", "day"),
    [
        (pyreadstat.write_sav, "DATE11", 13_797_302_400),
        (pyreadstat.write_dta, "%td", 21_915),
        (pyreadstat.write_dta, "%tc", 21_915 * 86_400_000),
        (pyreadstat.write_xport, "DATETIME20.", 21_915 * 86_400),
    ],
)
def test_one_impossible_date_costs_only_its_cell(write, form, day, tmp_path):
    good = pd.DataFrame({"x": [float(day)] * 3, "y": [float(day)] * 3, "pay": [1e6, 2e6, 3e6]})
    for name, frame in (("good", good), ("bad", good.assign(x=[day, 9e17, day]))):
        write(frame, tmp_path / name, variable_format={"x": form, "y": form})
    date, table = cells_of(table_of(tmp_path / "good"))[0][:10], table_of(tmp_path / "bad")
    assert cells_of(table) == [date, "", date]
    assert cells_of(table, "y")[0][:10] == date
    assert "1 cell holds no possible date" in said(table)


def test_times_beyond_a_day_are_hours(tmp_path):
    frame = pd.DataFrame({"x": [8 * 3600.0, 37.5 * 3600, 40 * 3600]})
    pyreadstat.write_sav(frame, tmp_path / "a", variable_format={"x": "TIME8"})
    assert cells_of(table_of(tmp_path / "a")) == ["8", "37.5", "40"]


@pytest.fixture
def catalogues(monkeypatch):
    """No library writes a catalogue, so each stands for the label of the code 1."""
    real = pyreadstat.read_sas7bcat

    def read(stream, **options):
        label = stream.getvalue().decode()
        if label == "cut off":
            return real(stream, **options)
        about = pyreadstat.metadata_container()
        about.value_labels = {"SEX2F.": {1: label}}
        return None, about

    monkeypatch.setattr(pyreadstat, "read_sas7bcat", read)

    def labels(form, **files):
        contents = {f"{name}.sas7bcat": label.encode() for name, label in files.items()}
        found, notice = Catalogues("staff.sas7bdat", contents).labels({"sex": form}, None)
        return found.get("sex", {}).get(1), notice.fact

    return labels


@pytest.mark.parametrize("form", ["SEX2F", "SEX2F.", "SEX2F6.", "sex2f12.2"])
def test_a_sas_format_keeps_its_labels_at_any_width(form, catalogues):
    assert catalogues(form, formats="Male")[0] == "Male"


def test_a_sas_catalogue_is_found_under_any_name_but_never_guessed_among_several(catalogues):
    assert catalogues("SEX2F", codes="Male") == ("Male", 'Value labels come from "codes.sas7bcat".')
    assert catalogues("SEX2F", codes="Female", STAFF="Male")[0] == "Male"
    label, fact = catalogues("SEX2F", a="Female", b="Male")
    assert label is None and "label them differently" in fact


def test_an_unreadable_sas_catalogue_costs_only_the_labels(catalogues):
    label, fact = catalogues("SEX2F", formats="cut off")
    assert label is None and '"formats.sas7bcat" could not be read' in fact


def test_a_real_sas_file_takes_its_labels_from_a_catalogue_of_another_name(data):
    table = table_of(data / "formats" / "pyreadstat_labelled.sas7bdat")
    assert cells_of(table, "SEXA") == ["Male", "Female", "Male"]


def parquet(tmp_path, values):
    pq.write_table(pa.table({"sex": [*"FMF"], "x": values}), tmp_path / "a")
    return table_of(tmp_path / "a")


@pytest.mark.parametrize("kind", [pa.decimal128(38, 10), pa.decimal256(60, 30), pa.decimal32(6, 2)])
def test_decimals_are_spelled_plainly(kind, tmp_path):
    assert cells_of(parquet(tmp_path, pa.array(map(Decimal, (0, 1, 0)), kind))) == ["0", "1", "0"]
    amounts = ["100", "0.5", "-20.25"]
    assert cells_of(parquet(tmp_path, pa.array(map(Decimal, amounts), kind))) == amounts


def test_parquet_durations_are_hours(tmp_path):
    spans = [datetime.timedelta(hours=hours) for hours in (0.5, 24.25, 40)]
    assert cells_of(parquet(tmp_path, spans)) == ["0.5", "24.25", "40"]


@pytest.mark.parametrize("kind", [pa.binary(), pa.binary(2), pa.large_binary()])
def test_a_binary_column_costs_only_itself(kind, tmp_path):
    table = parquet(tmp_path, pa.array([b"\xff\x00", b"\xfe\xfd", b"\x01\x02"], kind))
    assert table.names == ("sex",)
    assert '"x" holds neither text nor numbers' in said(table)
    assert cells_of(parquet(tmp_path, pa.array([b"no", b"ok", b"no"], kind))) == ["no", "ok", "no"]
