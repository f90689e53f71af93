"""What follows a gap in pay: the cost of closing it, and Logib's verdict."""

from fairdesk.engine.methods.pay import LOGIB, PAY_PLANS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Paragraph
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.answer.passage import Link, Passage
from fairdesk.report.sections.pay import logib, plans


def remedy(result: Result) -> Passage:
    found, swiss = result.get(PAY_PLANS), result.get(LOGIB)
    said = [logib.verdict(swiss)] if swiss and swiss.effect else []
    if found and found.plans and found.plans[0].raised and found.is_shown:
        said.append(plans.headline(found, Vocabulary.of(result)))
    has_page = found and found.plans and result.plan.job == "pay"
    links = [Link("See the plans, the people and the filings", "pay")] if has_page else []
    return Passage([Paragraph(each) for each in said], links if said else [])
