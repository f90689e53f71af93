"""The pay plans, the people behind them, and the Swiss and UK filings."""

from fairdesk.report.blocks import Section
from fairdesk.report.sections.pay.logib import LOGIB_ANALYSIS
from fairdesk.report.sections.pay.notice import WORKERS_NOTICE
from fairdesk.report.sections.pay.people import PEOPLE
from fairdesk.report.sections.pay.plans import PLANS
from fairdesk.report.sections.pay.uk import UK_FIGURES

SECTIONS: tuple[Section, ...] = (PLANS, PEOPLE, WORKERS_NOTICE, LOGIB_ANALYSIS, UK_FIGURES)
