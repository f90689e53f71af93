"""The pages, in the window's order. Each is imported when it is first shown."""

from typing import Literal, NamedTuple

from fairdesk.jobs import JOBS
from fairdesk.jobs.declaration import PLACES


class PageEntry(NamedTuple):
    # Also the name of its module in this package and of its help in resources/help.
    key: str
    title: str
    class_name: str
    needs: Literal["nothing", "data"] = "data"
    # A rule is drawn above it in the list, with this caption.
    above: str | None = None
    # Shown only for the jobs that declare it.
    of_a_job: bool = False

    @property
    def module(self) -> str:
        return f"{__name__}.{self.key}"


# Places follows the page of any job that has both.
_OF_JOBS = sorted((page for job in JOBS for page in job.pages), key=PLACES.__eq__)
PAGES = (
    PageEntry("welcome", "Start", "StartPage", needs="nothing"),
    PageEntry("data", "Data", "DataPage"),
    PageEntry("setup", "Set-up", "SetupPage"),
    PageEntry("answer", "Answer", "AnswerPage"),
    *dict.fromkeys(PageEntry(*page, of_a_job=True) for page in _OF_JOBS),
    PageEntry("findings", "Hidden gaps", "FindingsPage", above="Look closer"),
    PageEntry("breakdown", "Breakdown", "BreakdownPage"),
    PageEntry("rates", "Rates", "RatesPage"),
    PageEntry("rules", "Rules", "RulesPage"),
    PageEntry("proxies", "Proxies", "ProxiesPage"),
    PageEntry("graph", "Causal graph", "GraphPage"),
    PageEntry("individuals", "Individuals", "IndividualsPage"),
    PageEntry("repair", "Repair", "RepairPage"),
    PageEntry("report", "Report", "ReportPage", above=""),
)
