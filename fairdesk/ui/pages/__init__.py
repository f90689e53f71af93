"""The pages, in the window's order. Each is imported when it is first shown."""

from typing import Literal, NamedTuple


class PageEntry(NamedTuple):
    # Also the name of its module in this package and of its help in resources/help.
    key: str
    title: str
    class_name: str
    needs: Literal["nothing", "data"] = "data"

    @property
    def module(self) -> str:
        return f"{__name__}.{self.key}"


PAGES = (
    PageEntry("welcome", "Start", "StartPage", needs="nothing"),
    PageEntry("data", "Data", "DataPage"),
    PageEntry("setup", "Set-up", "SetupPage"),
    PageEntry("findings", "Findings", "FindingsPage"),
    PageEntry("rates", "Rates", "RatesPage"),
    PageEntry("rules", "Rules", "RulesPage"),
    PageEntry("proxies", "Proxies", "ProxiesPage"),
    PageEntry("graph", "Causal graph", "GraphPage"),
    PageEntry("individuals", "Individuals", "IndividualsPage"),
    PageEntry("repair", "Repair", "RepairPage"),
    PageEntry("report", "Report", "ReportPage"),
)
