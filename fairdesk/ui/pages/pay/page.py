"""The plans, the people, an offer and the filings, as tabs."""

from PySide6.QtWidgets import QTabWidget

from fairdesk.ui.pages.base import Page
from fairdesk.ui.pages.pay.filings import Filings
from fairdesk.ui.pages.pay.offer import NewHire
from fairdesk.ui.pages.pay.people import People
from fairdesk.ui.pages.pay.plans import Plans
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import add_tab, column, named


class PayPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        tabs = named(QTabWidget(), "Parts of the pay review")
        panels = {"Plans": Plans, "People": People, "New hire": NewHire, "Filings": Filings}
        for title, panel in panels.items():
            add_tab(tabs, title, panel(session))
        self.setLayout(column(tabs))
