"""What can be done to an arc, for the graph's menu and the panel beside it alike."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu, QWidget

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.graph import GRAPH, edits
from fairdesk.engine.plan import Arc, Plan
from fairdesk.report.words import sentence
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import caption


@dataclass(frozen=True)
class Command:
    # Completes "Undo …".
    label: str
    edit: Callable[[], Plan]


class Editor(QObject):
    refused = Signal(str)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session

    def apply(self, command: Command) -> None:
        try:
            plan = command.edit()
        except InputError as error:
            self.refused.emit(str(error))
        else:
            self._session.change(plan, command.label, run=True)

    def do(self, name: str, arc: Arc) -> None:
        if command := self.commands(arc).get(name):
            self.apply(command)

    def commands(self, arc: Arc) -> dict[str, Command]:
        """By name, those that would change something between these two columns."""
        plan, result = self._session.plan, self._session.result
        graph = result.get(GRAPH) if result else None
        if graph is None or arc[0] == arc[1] or not set(graph.nodes).issuperset(arc):
            return {}
        present = graph.arc_between(*arc)
        directed = present if present in graph.arcs else None
        found: dict[str, Command] = {}
        for way, suffix in ((arc, ""), (arc[::-1], " opposite")):
            if way not in plan.required_arcs and (not suffix or not directed):
                found["require" + suffix] = _command("require", way, edits.require_arc, plan, graph)
            if way not in plan.forbidden_arcs and (not suffix or not directed):
                found["forbid" + suffix] = _command("forbid", way, edits.forbid_arc, plan)
        if directed:
            found["reverse"] = _command("reverse", directed, edits.reverse_arc, plan, graph)
        if present:
            found["remove"] = _command("remove", present, edits.remove_arc, plan)
        if edits.reset_arc(plan, arc) != plan:
            label = f"leave {arc[0]} and {arc[1]} to the data"
            found["reset"] = Command(label, lambda: edits.reset_arc(plan, arc))
        return found | (_marks(plan, directed) if directed else {})

    def show_menu(self, parent: QWidget, arc: Arc, position: QPoint) -> None:
        menu = QMenu(parent)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name, command in self.commands(arc).items():
            menu.addAction(caption(sentence(command.label)), partial(self.do, name, arc))
        menu.popup(position)


def _command(verb: str, arc: Arc, edit: Callable[..., Plan], *given: object) -> Command:
    return Command(f"{verb} {arc[0]} → {arc[1]}", lambda: edit(*given, arc))


def _marks(plan: Plan, arc: Arc) -> dict[str, Command]:
    def command(mark: edits.Mark, label: str) -> Command:
        return Command(label, lambda: edits.mark_arc(plan, arc, mark))

    text = f"{arc[0]} → {arc[1]}"
    commands = {
        "justified": command("justified", f"mark {text} as justified"),
        "suspect": command("suspect", f"mark {text} as not justified"),
        "unmarked": command(None, f"clear the mark on {text}"),
    }
    return {name: each for name, each in commands.items() if each.edit() != plan}
