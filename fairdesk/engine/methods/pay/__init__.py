"""From the pay gap to the raises and the filings."""

from typing import Any

from fairdesk.engine.methods.pay.expected import EXPECTED_PAY
from fairdesk.engine.methods.pay.logib import LOGIB
from fairdesk.engine.methods.pay.plans import PAY_PLANS
from fairdesk.engine.methods.pay.uk import UK_PAY_GAP
from fairdesk.engine.stage import Stage

__all__ = ["EXPECTED_PAY", "LOGIB", "PAY_PLANS", "STAGES", "UK_PAY_GAP"]

STAGES: tuple[Stage[Any], ...] = (EXPECTED_PAY, LOGIB, PAY_PLANS, UK_PAY_GAP)
