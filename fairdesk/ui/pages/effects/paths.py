"""The Paths tab: how the protected column reaches the decision, and the analyst's verdicts."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal

from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.effects import EFFECTS, Comparison
from fairdesk.engine.methods.effects.redlining import MOST_LISTED_PATHS
from fairdesk.engine.methods.effects.story import Bundle, Story, story_of
from fairdesk.engine.methods.graph import GRAPH, directed_paths
from fairdesk.engine.plan import Role
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Paragraph
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.effects.beside_answer import beside_answer
from fairdesk.report.sections.effects.indirect import indirect_blocks, indirect_workings
from fairdesk.report.sections.effects.story import KEY, story_notes, story_title, unit_text
from fairdesk.report.sections.graph.sentences import missing_path_text
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.pages.effects.story_view import StoryView
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import (
    Banner,
    Choice,
    clear,
    column,
    label,
    row,
    scrolling,
    side_by_side,
)
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.folded import Folded
from fairdesk.ui.workers import Job

MOST_COLUMNS = 20
_ROLES = (("unreviewed", "not reviewed"), ("justified", "accepted"), ("suspect", "suspect"))


class PathsPanel(ResultPage):
    # The paths to light in the whole graph, each a tuple of column names.
    graph_wanted = Signal(object)
    alike_wanted = Signal()

    stages = (EFFECTS,)
    extras = (ANSWER,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._group = ("", "")
        self._job: Job | None = None
        # The columns that a rule's or a finding's link asked about.
        self._asked: tuple[str, ...] | None = None
        self.lit: list[Bundle] = []
        self._link, self._title = Banner(), label(tone="heading")
        self._story = StoryView(self._links)
        self._notes, self._indirect, self._workings = BlocksView(), BlocksView(), BlocksView()
        self._columns = column(spacing=4)
        self._unit = label(tone="note")
        self._quote = BlocksView()
        left = column(
            self._link, self._title, self._quote, self._unit, self._story, self._notes, None
        )
        workings = Folded("Workings of the indirect effect", self._workings)
        right = column(self._indirect, self._columns, workings, None, spacing=12)
        self.body.addWidget(side_by_side("paths", scrolling(left), scrolling(right), 66))

    def set_comparison(self, name: str, group: str) -> None:
        self._group, self._asked = (name, group), None
        self.redraw()

    def ask_about(self, columns: tuple[str, ...] | None) -> None:
        self._asked = columns
        self.redraw()

    def show_result(self, result: Result) -> None:
        self.session.workers.cancel(self._job)
        effects, words, group = result[EFFECTS], Vocabulary.of(result), self._group
        self._story.clear()
        self._notes.show_blocks([])
        self._quote.show_blocks([])
        self._link.show_text("")
        clear(self._columns)
        if (comparison := effects.comparison(*group)) is None:
            self._title.setText("There is no known group to compare with the reference.")
            self._indirect.show_blocks([])
            self._workings.show_blocks([])
            return
        self._title.setText(story_title(comparison, words))
        self._indirect.show_blocks(indirect_blocks(comparison, effects.redlining, words))
        self._workings.show_blocks(indirect_workings(comparison, words, MOST_LISTED_PATHS))
        self._quote.show_blocks(beside_answer(result, comparison, comparison.direct))
        self._unit.setText(unit_text(words))
        self._job = self.session.workers.submit(
            "Measuring the paths",
            partial(story_of, result.study, result.plan, result[GRAPH], *group),
            partial(self._show_story, result, comparison, words),
        )

    def _show_story(
        self, result: Result, comparison: Comparison, words: Vocabulary, story: Story
    ) -> None:
        self.lit = []
        if self._asked is not None:
            through = [name for name in self._asked if name != comparison.column]
            self.lit = [each for each in story.paths if {*each.columns} & {*through}]
            text = "► marks the paths that the link asked about."
            if through and not self.lit:
                text = missing_path_text(result[GRAPH], comparison.column, through)
            if not through or comparison.column in self._asked:
                self.lit.append(story.paths[0])
            self._link.show_text(text, [("Dismiss", partial(self.ask_about, None))])
        self._story.show_story(story, comparison, words, self.lit)
        self._notes.show_blocks([*story_notes(story, comparison, words), Paragraph(KEY, "note")])
        on_paths = (name for each in story.paths for name in each.columns)
        self._offer_columns(result, {*on_paths, *comparison.indirect.through}, words)

    def _links(self, bundle: Bundle) -> list[tuple[str, Callable[[], object]]]:
        direct, navigate = bundle.kind == "direct", self.session.navigate
        group = (self._group,)
        rules = Focus(group, (), bundle.path[:1] if direct else bundle.path[1:-1])
        finding = Focus(group, (), bundle.path[1:-1])
        links: list[tuple[str, Callable[[], object]]] = [
            ("Rules that use it", partial(navigate, "rules", rules)),
            ("The finding", partial(navigate, "findings", finding)),
        ]
        if direct:
            return [("Who is compared", self.alike_wanted.emit), *links]
        in_graph = ("See it in the graph", partial(self._show_in_graph, bundle))
        return [in_graph, *links] if bundle.drawn else links

    def _show_in_graph(self, bundle: Bundle) -> None:
        if graph := self.session.result and self.session.result.get(GRAPH):
            paths = directed_paths(graph, bundle.path[0], bundle.path[1:2])
            self.graph_wanted.emit(
                tuple(p for p in paths if p[1] == bundle.path[1]) or (bundle.path,)
            )

    def _offer_columns(self, result: Result, between: set[str], words: Vocabulary) -> None:
        names = [each.name for each in result.study.ordinary if each.name in between]
        if not names:
            return
        self._columns.addWidget(label("Is each column a fair basis for the decision?", "strong"))
        for name in names[:MOST_COLUMNS]:
            choice = Choice(f"Role of {name}", partial(self._give_role, name))
            choice.offer(_ROLES, result.plan.role(name))
            line = row(label(words.column(name)), choice)
            line.setStretch(0, 1)
            self._columns.addLayout(line)
        if len(names) > MOST_COLUMNS:
            self._columns.addWidget(label(f"Set-up has all {len(names)}.", "note"))

    def _give_role(self, name: str, role: Role) -> None:
        plan = self.session.plan.with_role(name, role)
        self.session.change(plan, f"mark {name} as {role}", run=True)
