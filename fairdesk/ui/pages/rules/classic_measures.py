"""The classic rule measures, as a panel of the Rules page."""

from fairdesk.engine.methods.rule_measures import ALPHA, RULE_MEASURES
from fairdesk.engine.result import Result
from fairdesk.report.sections.rule_measures import measure_blocks
from fairdesk.ui.pages.base import ResultPage
from fairdesk.ui.pages.data.adding.link import AddedTables
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import scrolling
from fairdesk.ui.widgets.blocks_view import BlocksView
from fairdesk.ui.widgets.notices import notice_blocks
from fairdesk.ui.widgets.setting_editor import SettingEditor


class ClassicMeasuresPanel(ResultPage):
    stages = (RULE_MEASURES,)

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.header.addWidget(SettingEditor(session, ALPHA))
        self.header.addWidget(AddedTables(session, "shares"))
        self.blocks = BlocksView()
        self.body.addWidget(scrolling(self.blocks))

    def show_result(self, result: Result) -> None:
        notes = notice_blocks(result, RULE_MEASURES)
        self.blocks.show_blocks([*measure_blocks(result, most=None), *notes])
