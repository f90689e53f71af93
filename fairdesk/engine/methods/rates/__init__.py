"""The rates, ratios and pay gaps that analysts must report, and the legal layouts' figures."""

from typing import Any

from fairdesk.engine.methods.rates.bias_audit import BIAS_AUDIT
from fairdesk.engine.methods.rates.pay_transparency import PAY_TRANSPARENCY
from fairdesk.engine.methods.rates.stage import RATES, STRATA, Rates
from fairdesk.engine.stage import Stage

__all__ = ["BIAS_AUDIT", "PAY_TRANSPARENCY", "RATES", "STAGES", "STRATA", "Rates"]

STAGES: tuple[Stage[Any], ...] = (RATES, BIAS_AUDIT, PAY_TRANSPARENCY)
