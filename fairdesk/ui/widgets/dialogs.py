"""The few questions that are asked in a window of their own.

PySide6 builds a class when it is first named, so the dialogs are named only when they are needed.
"""

import textwrap
from collections.abc import Sequence
from pathlib import Path

from PySide6 import QtWidgets
from PySide6.QtCore import QSettings, Qt
from PySide6.QtWidgets import QWidget

# Pairs of a name and a suffix, such as ("PDF", ".pdf").
Kinds = Sequence[tuple[str, str]]


def ask_open_path(parent: QWidget, title: str, suffixes: Sequence[str]) -> Path | None:
    patterns = " ".join(f"*{suffix}" for suffix in suffixes)
    kinds = f"Files that fairdesk reads ({patterns});;All files (*)"
    chosen, _ = QtWidgets.QFileDialog.getOpenFileName(parent, title, str(_folder()), kinds)
    return _remembered(Path(chosen)) if chosen else None


def ask_save_path(parent: QWidget, title: str, name: str, kinds: Kinds) -> Path | None:
    """`name` has no suffix. The path returned ends in one of the kinds' suffixes."""
    filters = {f"{kind} (*{suffix})": suffix for kind, suffix in kinds}
    safe = "".join(c if c.isalnum() or c in " -_." else " " for c in name)
    stem = next(iter(textwrap.wrap(" ".join(safe.split()), 80)), "")
    start = str(_folder() / f"{stem or 'fairdesk'}{kinds[0][1]}")
    chosen, kind = QtWidgets.QFileDialog.getSaveFileName(parent, title, start, ";;".join(filters))
    if not chosen:
        return None
    path = Path(chosen)
    if path.suffix.lower() not in filters.values():
        path = path.with_name(path.name + filters.get(kind, kinds[0][1]))
        # The file dialog asked only about the name as it was typed.
        question = f"{path.name} exists already. Replace it?"
        if path.exists() and ask(parent, question, ["Replace", "Cancel"]) != "Replace":
            return None
    return _remembered(path)


def ask(parent: QWidget, text: str, answers: Sequence[str]) -> str:
    """The first answer is the default, and the last is what Escape gives."""
    box = QtWidgets.QMessageBox(parent)
    box.setWindowTitle("fairdesk")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    buttons = [
        box.addButton(answer, QtWidgets.QMessageBox.ButtonRole.ActionRole) for answer in answers
    ]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((a for a, b in zip(answers, buttons, strict=True) if b is clicked), answers[-1])


def _folder() -> Path:
    return Path(str(QSettings().value("folder", str(Path.home()))))


def _remembered(path: Path) -> Path:
    QSettings().setValue("folder", str(path.parent))
    return path
