"""Picks the protected columns to obscure, a setting that the Proxies and Rules pages share."""

from fairdesk.engine.methods.proxies import OBSCURED
from fairdesk.report.words import listing
from fairdesk.ui.session import Session
from fairdesk.ui.widgets.basics import Choice


class ObscuredChoice(Choice):
    def __init__(self, session: Session, name: str) -> None:
        super().__init__(name)
        self._session = session
        self.activated.connect(lambda: self.choose(self.value))
        session.plan_changed.connect(self._follow)
        self._follow()

    def choose(self, names: tuple[str, ...]) -> None:
        """No names stands for every protected column."""
        plan = self._session.plan.with_setting(OBSCURED.name, names or None)
        self._session.change(plan, "choose what to obscure", run=True)

    def _follow(self) -> None:
        plan = self._session.plan
        names, chosen = plan.protected, OBSCURED.of(plan)
        several = len(names) > 1
        options: dict[tuple[str, ...], str] = {(): listing(names) + (" jointly" if several else "")}
        options |= {(name,): f"{name} alone" for name in names if several}
        options.setdefault(chosen, listing(chosen))
        self.offer(options.items(), chosen)
