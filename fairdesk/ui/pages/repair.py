"""The Repair page: a what-if, who would change in it, and the audit before and after."""

from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtWidgets import QCheckBox

from fairdesk.engine.arrays import Ints
from fairdesk.engine.methods.effects import TAU
from fairdesk.engine.methods.repair import COLUMN, INDIRECT, RAISE_ONLY, REPAIR, TARGET, who_changes
from fairdesk.engine.methods.repair.proposing import MOST_LISTED
from fairdesk.engine.plan import SettingValue
from fairdesk.engine.result import Result
from fairdesk.engine.settings import Setting
from fairdesk.engine.table import Table
from fairdesk.report.blocks import Paragraph
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.repair import WHAT_IF, lead, workings
from fairdesk.report.what_if import save_what_if
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import (
    Banner,
    Choice,
    button,
    column,
    holder,
    label,
    row,
    scrolling,
    tooltip,
)
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.notices import notice_blocks
from fairdesk.ui.widgets.rows_view import show_rows
from fairdesk.ui.widgets.saving import save_as_csv


class RepairPage(ResultPage):
    stages = (REPAIR,)
    offer = (
        "Find the fewest changed decisions that would close the gaps. The result is a what-if: "
        "your file is never altered."
    )
    offer_caption = "Propose a repair"

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._column = Choice(COLUMN.label, partial(self._choose, COLUMN))
        self._target = Choice(TARGET.label, partial(self._choose, TARGET))
        self._switches = {setting: QCheckBox(setting.label) for setting in (RAISE_ONLY, INDIRECT)}
        for setting, box in self._switches.items():
            box.setToolTip(tooltip(setting.help))
            box.clicked.connect(partial(self._switch, setting))
        words = [label(text, wrap=False) for text in ("Bring gaps by", "down to")]
        self.header.addLayout(row(words[0], self._column, words[1], self._target, None))
        self.header.addLayout(row(*self._switches.values(), None))

        self._lead, self._details = BlocksView(), BlocksView()
        self._problem = Banner(tone="error")
        self._actions = holder(
            row(
                button("Export the what-if table…", self._export, "primary"),
                button("Show who changes", self._show_people),
                None,
            )
        )
        parts = column(self._lead, self._actions, self._problem, self._details, None, spacing=12)
        self.body.addWidget(scrolling(parts))
        session.plan_changed.connect(self._follow_plan)
        self._follow_plan()

    def show_result(self, result: Result) -> None:
        repair, words = result[REPAIR], Vocabulary.of(result)
        self._lead.show_blocks([lead(repair, words), Paragraph(WHAT_IF, "note")])
        notices = notice_blocks(result, REPAIR, tone="warning")
        self._details.show_blocks([*notices, *workings(repair, words, MOST_LISTED)])
        self._actions.setVisible(bool(repair.changed))
        self._problem.show_text("")

    def _follow_plan(self) -> None:
        plan = self.session.plan
        chosen = COLUMN.of(plan)
        names = dict.fromkeys([*plan.protected, *filter(None, [chosen])])
        self._column.offer_texts(names, chosen)
        targets = {
            TARGET.default: "zero",
            "tau": f"the smallest gap that counts ({TAU.of(plan):.0%})",
        }
        targets.setdefault(TARGET.of(plan), TARGET.of(plan))
        self._target.offer(targets.items(), TARGET.of(plan))
        for setting, box in self._switches.items():
            box.setChecked(setting.of(plan))

    def _switch(self, setting: Setting[bool], *_: object) -> None:
        self._choose(setting, self._switches[setting].isChecked())

    def _choose(self, setting: Setting[Any], value: SettingValue) -> None:
        plan = self.session.plan
        is_default = value in (plan.protected[:1] if setting is COLUMN else (setting.default,))
        plan = plan.with_setting(setting.name, None if is_default else value)
        self.session.change(plan, "change the repair", run=self.is_showing_result)

    def _show_people(self) -> None:
        session, result = self.session, self.session.result
        if result is None:
            return

        def show(found: tuple[Table, Ints]) -> None:
            if session.plan == result.plan:
                show_rows(self, session, "Who would change in this what-if", found[1], found[0])

        session.workers.submit(
            "Listing who changes", lambda progress: who_changes(result.study, result[REPAIR]), show
        )

    def _export(self) -> None:
        if result := self.session.result:
            title, name = "Export the what-if table", Path(result.study.table.name).stem
            write = partial(save_what_if, result)
            save_as_csv(self, self.session, title, f"{name} what-if", write, refused=self._problem)
