import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.added_tables import tables_wanted, with_tables
from fairdesk.cli import main
from fairdesk.engine.audit.editing import without_edit
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import MergeValues, RenameColumn
from fairdesk.engine.plan.questions import Unanswered
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import make_table, open_source
from fairdesk.project import open_project, save_project
from tests.engine.table.reading import cells_of


def added(first, edits=(), **choices):
    source = open_source(first, Reading(), Progress())
    return with_tables(source, Plan(edits=tuple(edits)), tables_wanted(choices), Progress())


def table_of(first, edits=(), **choices):
    source, plan = added(first, edits, **choices)
    return make_table(source, plan.edits, Progress())


def joined(ours, theirs, values, **how):
    second = pd.DataFrame({"id": theirs, "team": list(values)})
    return table_of(pd.DataFrame({"id": ours, "x": "a"}), join={"table": second, "on": "id", **how})


@pytest.mark.parametrize("seed", range(3))
def test_a_join_on_two_columns_agrees_with_pandas(seed):
    rng = np.random.default_rng(seed)
    first = pd.DataFrame({"who": rng.integers(0, 40, 200), "year": rng.integers(1, 4, 200)})
    second = first.drop_duplicates().sample(frac=0.7, random_state=seed)
    second = second.assign(team=rng.choice(list("pqrs"), len(second)))
    table = table_of(first, join=[{"table": second, "on": ["who", "year"]}])
    expected = first.merge(second, how="left").fillna("")
    for name in ("who", "team"):
        assert cells_of(table, name) == expected[name].astype(str).tolist()


def test_keys_match_across_case_spaces_and_zeros_and_no_report_quotes_one():
    table = joined(
        ["ab 1", "0012", "13.0", "0", "120", "1.5", "zz9", ""],
        [" AB1", "12", "013", "000", "1.50", ""],
        "pqrstu",
    )
    assert cells_of(table, "team") == ["p", "q", "r", "s", "", "", "", ""]
    (notice,) = (each for each in table.notices if "leading zeros" in each.fact)
    assert "In 4 of the rows" in notice.fact and "ab 1" in notice.message
    assert not any("ab 1" in each.reported(False) + str(each.to_json()) for each in table.notices)


def test_keys_that_both_tables_tell_apart_stay_apart():
    assert cells_of(joined(["7", "007", "07"], ["007", "7"], "pq"), "team") == ["q", "p", ""]


@pytest.mark.parametrize(("repeats", "taken"), [("first", "p"), ("last", "r"), ("blank", "")])
def test_a_repeated_key_is_a_question_and_never_more_rows(repeats, taken):
    tables = (["k1", "k2"], ["k1", "k2", "K1 "], "pqr")
    with pytest.raises(Unanswered, match="--repeated-keys"):
        joined(*tables)
    assert cells_of(joined(*tables, repeats=repeats), "team") == [taken, "q"]


def test_repeats_that_agree_or_that_nobody_has_need_no_answer():
    table = joined(["k1", "k2"], ["k1", "k1", "k3", "k3"], "ppqr")
    assert cells_of(table, "team") == ["p", ""]
    assert any("say the same" in notice.fact for notice in table.notices)


def test_a_join_that_matches_nothing_is_refused():
    with pytest.raises(InputError, match="No row finds a match"):
        joined(["k1", ""], ["k2", ""], "pq")


def test_a_clash_of_names_is_settled_visibly_and_joined_columns_can_be_edited():
    first = pd.DataFrame({"id": ["k1", "k2"], "site": ["n", "s"], "sex": ["F", ""]})
    second = pd.DataFrame({"id": ["k2", "k1"], "site": ["e", "w"], "sex": ["M", "F"]})
    edits = [RenameColumn("site (2)", "home"), MergeValues("home", ("e",), "east")]
    table = table_of(first, edits, join=second)
    assert [cells_of(table, n) for n in table.names[1:]] == [["n", "s"], ["F", "M"], ["w", "east"]]
    assert sum("also has" in notice.fact for notice in table.notices) == 2


def test_added_rows_follow_the_first_and_are_joined_too():
    first = pd.DataFrame({"id": ["k1", "k2"], "Job Title": ["a", "b"], "site": ["n", "s"]})
    more = pd.DataFrame({"place": ["e"], "job_title": ["c"], "id": ["k3"], "new": ["z"]})
    people = pd.DataFrame({"id": ["k3", "k1"], "sex": ["F", "M"]})
    table = table_of(first, join=people, append={"table": more, "match": {"site": "place"}})
    assert [cells_of(table, name) for name in table.names[1:]] == [
        ["a", "b", "c"],
        ["n", "s", "e"],
        ["", "", "z"],
        ["table", "table", "table 2"],
        ["M", "", "F"],
    ]
    assert table.column("Source file").set_aside
    with pytest.raises(InputError, match="count twice"):
        table_of(first, append=first)


def test_each_file_keeps_its_own_way_of_writing_numbers_and_dates(tmp_path):
    (tmp_path / "a.csv").write_text("rate,day\n1.5,12/31/2024\n2.125,01/02/2024\n")
    (tmp_path / "b.csv").write_text("rate;day\n1.234,5;31/12/2025\n2,125;01/02/2025\n")
    table = table_of(tmp_path / "a.csv", append=tmp_path / "b.csv")
    assert table.column("rate").floats().tolist() == [1.5, 2.125, 1234.5, 2.125]
    assert cells_of(table, "day") == ["2024-12-31", "2024-01-02", "2025-12-31", "2025-02-01"]


def test_a_file_that_shows_neither_way_never_follows_another_in_silence(tmp_path):
    (tmp_path / "a.csv").write_text("rate;day\n1,5;31/12/2025\n2,25;01/03/2025\n")
    (tmp_path / "b.csv").write_text("rate,day\n1.234,01/02/2024\n2.125,03/04/2024\n")
    (tmp_path / "c.csv").write_text("rate;day\n1.234;13/02/2024\n2.125;03/04/2024\n")
    table = table_of(tmp_path / "a.csv", append=tmp_path / "b.csv")
    assert table.column("rate").floats().tolist() == [1.5, 2.25, 1.234, 2.125]
    (warning,) = (each.fact for each in table.notices if each.warning)
    assert warning.startswith('b.csv does not show its order of day and month in "day"')
    table = table_of(tmp_path / "a.csv", append=tmp_path / "c.csv")
    assert table.column("rate").floats().tolist() == [1.5, 2.25, 1234, 2125]
    (warning,) = (each.fact for each in table.notices if each.warning)
    assert warning.startswith('c.csv does not show its decimal mark in "rate"')


def test_a_removed_table_takes_its_choices_along_and_is_not_saved(tmp_path):
    second = pd.DataFrame({"id": ["k1", "k2"], "sex": ["F", "M"]})
    source, plan = added(pd.DataFrame({"id": ["k1", "k2"], "x": "a"}), join=second)
    brought = make_table(source, plan.edits, Progress()).brought
    plan = without_edit(plan.with_role("sex", "protected"), plan.edits[0], brought)
    assert plan == Plan()
    save_project(tmp_path / "p.fairdesk", source, plan, None, Progress())
    assert zipfile.ZipFile(tmp_path / "p.fairdesk").namelist() == ["project.json", "data.parquet"]


def write_year(folder, year, women_hired, key="Candidate ID", sex="sex"):
    ids = [f"{year}-{n}" for n in range(100)]
    hired = ["yes" if n < women_hired or 50 <= n < 80 else "no" for n in range(100)]
    paths = folder / f"applications{year}.csv", folder / f"people{year}.csv"
    pd.DataFrame({"Candidate ID": ids, "hired": hired}).to_csv(paths[0], index=False)
    people = pd.DataFrame({key: ids, sex: ["F"] * 50 + ["M"] * 50})[:90]
    people[::-1].to_csv(paths[1], index=False)
    return paths


def counts(content):
    return {each["group"]["sex"]: (each["favourable"], each["n"]) for each in content["rates"]}


def run(*arguments):
    return main(["audit", *map(str, arguments)])


def test_a_project_stores_every_table_and_new_data_replaces_any(tmp_path):
    first, people = write_year(tmp_path, 2024, 10)
    project, out = tmp_path / "work.fairdesk", tmp_path / "out.json"
    choices = [
        "--decision",
        "hired",
        "--favourable",
        "yes",
        "--protected",
        "sex",
        "--only",
        "rates",
    ]
    joining = ["--join", people, "--on", "Candidate ID"]
    assert run(first, *joining, *choices, "--json", people) != 0
    assert run(first, *joining, *choices, "--save", project, "--json", out) == 0
    people.unlink()
    assert fairdesk.audit(project).to_dict() == json.loads(out.read_text())
    assert counts(json.loads(out.read_text())) == {"F": (10, 50), "M": (30, 40), "Unknown": (0, 10)}

    later, others = write_year(tmp_path, 2025, 25, key="Person", sex="gender")
    new = ["--new-data", later, "--new-table", f"{people.name}={others}", "--match", "sex=gender"]
    assert run(project, *new, "--json", out, "--save", project) == 0
    assert counts(json.loads(out.read_text()))["F"] == (25, 50)
    assert [file.name for file in open_project(project, Progress()).source.others] == [others.name]


def test_the_made_up_applications_have_119_with_no_candidate(data):
    table = table_of(data / "made_up_applications.csv", join=data / "made_up_candidates.csv")
    assert any("The other 119 stay" in notice.fact for notice in table.notices)
    columns = [table.column(name) for name in ("Gender", "Race/Ethnicity", "Date of Birth")]
    assert np.all([column.missing for column in columns], axis=0).sum() == 119
