"""Modules that have moved can still be imported from where the release documented them."""

import importlib
import re
from pathlib import Path

import pytest

import fairdesk
from fairdesk.engine.moved import MOVED
from tests.tables import HIRING, applicants

METHODS = (
    *("rates", "findings", "rules", "obscuring", "scoring", "rule_measures", "causal", "effects"),
    *("individuals", "repair"),
)


@pytest.mark.parametrize("method", METHODS)
def test_a_method_exports_the_stages_that_the_catalogue_runs(method):
    from fairdesk.engine.catalogue import STAGES

    stages = importlib.import_module(f"fairdesk.engine.{method}").STAGES
    assert stages
    assert all(STAGES[stage.name] is stage for stage in stages)


def test_a_stage_from_an_old_path_finds_its_output():
    from fairdesk.engine import causal

    result = fairdesk.audit(applicants(200), **HIRING, only="graph")
    assert isinstance(result[causal.GRAPH], causal.Graph)


def test_a_module_inside_a_moved_package_is_not_loaded_twice():
    old = importlib.import_module("fairdesk.engine.rules.cn2")
    assert old is importlib.import_module("fairdesk.engine.methods.rules.cn2")
    assert old.__spec__.name == "fairdesk.engine.methods.rules.cn2"
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("fairdesk.engine.rules.absent")


def test_the_package_itself_uses_no_old_path():
    """The import contracts cannot see through one."""
    old = re.compile(rf"fairdesk\.engine(\.| import )({'|'.join(MOVED)})\b")
    sources = Path(fairdesk.__file__).parent.rglob("*.py")
    assert [path for path in sources if old.search(path.read_text("utf-8"))] == []
