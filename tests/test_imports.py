"""What may be imported when, beyond what the import contract holds."""

import shutil
import subprocess
import sys
from pathlib import Path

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


def test_the_command_line_audit_needs_no_qt():
    assert "PySide6" not in modules_after("import fairdesk.cli.audit")


def test_the_import_contract_fails_when_the_engine_imports_the_window(tmp_path):
    shutil.copytree(
        ROOT / "fairdesk", tmp_path / "fairdesk", ignore=shutil.ignore_patterns("*.pyc")
    )
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    (tmp_path / "fairdesk/engine/wrong.py").write_text("import fairdesk.ui.theme\n")
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 1
    assert "fairdesk.engine.wrong -> fairdesk.ui.theme" in done.stdout
