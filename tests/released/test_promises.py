"""A program written against a release, and a project saved by it, keep working."""

import dataclasses
import functools
import json
import math
import zipfile
from pathlib import Path

import pytest

import fairdesk
from fairdesk.engine.audit.catalogue import STAGES
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.project import open_project
from tests.released import surface
from tests.tables import HIRING, applicants

RELEASED = json.loads(Path(__file__).with_name("0.1.0.json").read_text("utf-8"))
PROJECTS = sorted(surface.SAVED.glob("format-1-*.fairdesk"))
each_project = pytest.mark.parametrize("path", PROJECTS, ids=lambda path: path.stem)
audited = functools.cache(fairdesk.audit)


def stored(path, part):
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read(part))


@pytest.mark.parametrize("command", RELEASED["flags"])
def test_every_flag_takes_what_it_took(command):
    today = surface.flags(*command.split())
    for name, was in RELEASED["flags"][command].items():
        now = today[name]
        assert now["values"] == was["values"], name
        assert now["repeats"] >= was["repeats"], name
        if now["choices"]:
            assert was["choices"] and set(was["choices"]) <= set(now["choices"]), name


def test_every_argument_is_accepted():
    choices = dict.fromkeys(RELEASED["arguments"]) | HIRING | {"only": "rates"}
    assert fairdesk.audit(applicants(100), **choices).to_dict()["rates"]


def test_every_stage_stays_and_the_default_ones_still_run():
    for name, by_default in RELEASED["stages"].items():
        assert STAGES[name].by_default(Plan()) >= by_default, name


def test_every_setting_keeps_its_default_and_takes_what_it_took():
    today = surface.settings()
    for name, was in RELEASED["settings"].items():
        now = today[name]
        assert (now["kind"], now["default"]) == (was["kind"], was["default"]), name
        assert float(now["low"]) <= float(was["low"]), name
        assert float(now["high"]) >= float(was["high"]), name
        assert set(was["choices"]) <= set(now["choices"]), name


@pytest.mark.parametrize("path", RELEASED["imports"])
def test_every_documented_import_is_called_as_it_was(path):
    was, now = RELEASED["imports"][path], surface.described(path)
    assert set(was["attributes"]) <= set(now["attributes"])
    assert set(was.get("bases", ())) <= set(now.get("bases", ()))
    for call, old in was["calls"].items():
        new = {each["name"]: each for each in now["calls"][call]}
        by_position = [each["name"] for each in old if each["by_position"]]
        assert list(new)[: len(by_position)] == by_position, f"{call}: add new parameters last"
        for each in old:
            assert each.items() <= new.pop(each["name"]).items(), call
        assert all("default" in each for each in new.values()), call


def test_every_json_key_is_still_written():
    assert set(RELEASED["json"]) - surface.json_keys(map(audited, PROJECTS)) == set()


def assert_holds(value, saved):
    """Compares without the codec, which would hide a fault of its own."""
    if isinstance(saved, dict):
        assert type(value).__name__ == saved["@type"]
        for name in saved.keys() - {"@type"}:
            assert_holds(getattr(value, name), saved[name])
    elif isinstance(saved, list):
        for item, saved_item in zip(value, saved, strict=True):
            assert_holds(item, saved_item)
    else:
        assert value == saved


@each_project
def test_a_saved_project_opens_with_every_choice(path):
    project = open_project(path, Progress())
    assert_holds(project.plan, stored(path, "project.json")["plan"])
    assert project.had_results


@each_project
def test_a_saved_project_audits_the_same_people(path):
    was, now = stored(path, "result.json"), audited(path).to_dict()
    assert was.keys() <= now.keys()
    assert was["rows"].items() <= now["rows"].items()
    for old, new in zip(was.get("rates", ()), now.get("rates", ()), strict=True):
        assert (new["group"], new["n"]) == (old["group"], old["n"])
        assert new["rate"] == old["rate"] or math.isclose(new["rate"], old["rate"])


def test_the_saved_projects_use_every_field_and_every_edit():
    plans = [open_project(path, Progress()).plan for path in PROJECTS]
    assert {type(edit).__name__ for plan in plans for edit in plan.edits} == set(surface.EDITS)
    saved = stored(PROJECTS[0], "project.json")["plan"]
    for values, names in (
        (plans, saved),
        ([plan.reading for plan in plans], saved["reading"]),
        ([plan.reporting for plan in plans], saved["reporting"]),
    ):
        default = type(values[0])()
        for name in {field.name for field in dataclasses.fields(default)} & names.keys():
            assert any(getattr(each, name) != getattr(default, name) for each in values), name
