"""What may be imported when, beyond what the import contract holds."""

import shutil
import subprocess
import sys
from pathlib import Path

import grimp
import networkx as nx

ROOT = Path(__file__).parent.parent


def modules_after(code):
    script = f"{code}\nimport sys; print(' '.join(sys.modules))"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    return set(done.stdout.split())


def test_the_first_window_needs_no_engine():
    loaded = modules_after("import fairdesk.cli, fairdesk.ui.app, fairdesk.ui.pages.welcome")
    assert not {"numpy", "pandas", "pyqtgraph", "sklearn", "fairdesk.engine.plan"} & loaded
    assert not {"fairdesk.ui.loading", "fairdesk.ui.recovery", "fairdesk.ui.keyboard"} & loaded


def test_the_command_line_audit_needs_no_qt():
    assert "PySide6" not in modules_after("import fairdesk.cli.audit")


def test_no_module_imports_itself_through_others():
    modules = grimp.build_graph("fairdesk", exclude_type_checking_imports=True, cache_dir=None)
    imports = nx.DiGraph(
        {name: modules.find_modules_directly_imported_by(name) for name in modules.modules}
    )
    assert imports.has_edge("fairdesk.api", "fairdesk.choices")
    assert [part for part in nx.strongly_connected_components(imports) if len(part) > 1] == []


def test_each_import_contract_fails_when_it_is_broken(tmp_path):
    wrong = {
        "Imports point one way": ("engine", "fairdesk.ui.theme"),
        "The engine has layers": ("engine/plan", "fairdesk.engine.audit.catalogue"),
        "A method builds only on those below it": (
            "engine/methods/graph",
            "fairdesk.engine.methods.effects",
        ),
        "Only the window knows Qt": ("report", "PySide6"),
        "Nothing reaches for the network": ("cli", "urllib"),
    }
    shutil.copytree(
        ROOT / "fairdesk", tmp_path / "fairdesk", ignore=shutil.ignore_patterns("*.pyc")
    )
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    for folder, module in wrong.values():
        (tmp_path / "fairdesk" / folder / "wrong.py").write_text(f"import {module}\n")
    script = "from importlinter.cli import lint_imports_command as lint; lint()"
    command = [sys.executable, "-X", "utf8", "-c", script, "--no-cache"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    said = " ".join(done.stdout.split())
    for contract, (folder, module) in wrong.items():
        assert f"{contract} BROKEN" in said
        assert f"fairdesk.{folder.replace('/', '.')}.wrong -> {module}" in said
