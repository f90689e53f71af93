import json

import pandas as pd

from fairdesk.cli import main
from tests.tables import applicants, redlined_postcodes, write_csv

LENDING = ["--decision", "loan", "--favourable", "granted"]


def audit(capsys, *arguments):
    return main(["audit", *map(str, arguments)]), *capsys.readouterr()


def test_a_project_repeats_a_census_audit_without_the_census(tmp_path, capsys):
    loans, census = redlined_postcodes(1200)
    file = write_csv(loans.drop(columns="race"), tmp_path)
    second = write_csv(census.rename(columns={"Postcode": "area"}), tmp_path, "census.csv")
    project, report = tmp_path / "audit.fairdesk", tmp_path / "audit.html"
    options = [*LENDING, "--background", second, "--background-by", "postcode=area"]
    status, out, _ = audit(
        capsys, file, *options, "--json", "-", "--save", project, "--report", report
    )
    assert status == 0
    rule = json.loads(out)["rule_measures"]["indirect"][0]
    assert rule["marked"] and rule["group"] == {"group": "Black"}
    assert "read with census.csv" in report.read_text("utf-8")
    assert audit(capsys, file, *options, "--json", second)[0] == 2
    second.unlink()
    assert audit(capsys, project, "--json", "-")[:2] == (0, out)
    assert "missed out at least" in " ".join(audit(capsys, project)[1].split())
    status, _, err = audit(capsys, file, *options)
    assert status == 2 and "census.csv" in err


def test_the_obscured_table_is_saved_with_formulas_guarded(tmp_path, capsys):
    frame = applicants().replace({"night": "=1+1"})
    path = tmp_path / "obscured.csv"
    options = "--decision hired --favourable yes --protected race --only rule_measures --obscured"
    status, _, err = audit(capsys, write_csv(frame, tmp_path), *options.split(), path)
    saved = pd.read_csv(path)
    assert status == 0 and "apostrophe" in err and "not anonymous" in err
    assert set(saved["shift"]) == {"day", "'=1+1"}
    assert saved.race.tolist() == frame.race.tolist()
    north = (saved.district == "north").groupby(saved.race).mean()
    assert north.max() - north.min() < 0.01
