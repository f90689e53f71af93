"""The plans, the people, an offer and the filings, as tabs."""

from fairdesk.ui.pages.base import Page
from fairdesk.ui.pages.pay.filings import Filings
from fairdesk.ui.pages.pay.offer import NewHire
from fairdesk.ui.pages.pay.people import People
from fairdesk.ui.pages.pay.plans import Plans
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import column, tabbed


class PayPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        kinds = {"Plans": Plans, "People": People, "New hire": NewHire, "Filings": Filings}
        panels = {title: kind(session) for title, kind in kinds.items()}
        self.setLayout(column(tabbed("Parts of the pay review", panels)))
