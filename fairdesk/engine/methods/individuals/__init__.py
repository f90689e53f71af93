"""Individual-level discrimination, by situation testing among nearest neighbours."""

from typing import Any

from fairdesk.engine.methods.individuals.case_detail import CaseDetail, Neighbours, case_detail
from fairdesk.engine.methods.individuals.model import (
    SIDES,
    Count,
    Individuals,
    Side,
    SituationTest,
    Tested,
)
from fairdesk.engine.methods.individuals.stage import DISTANCE, INDIVIDUALS, MOST, THRESHOLD, K
from fairdesk.engine.stage import Stage

__all__ = [
    "DISTANCE",
    "INDIVIDUALS",
    "MOST",
    "SIDES",
    "STAGES",
    "THRESHOLD",
    "CaseDetail",
    "Count",
    "Individuals",
    "K",
    "Neighbours",
    "Side",
    "SituationTest",
    "Tested",
    "case_detail",
]

STAGES: tuple[Stage[Any], ...] = (INDIVIDUALS,)
