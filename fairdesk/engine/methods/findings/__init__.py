"""Findings: which groups are worse off, where, and whether directly, by proxy or for a reason."""

from typing import Any

from fairdesk.engine.methods.findings.model import Finding, Findings
from fairdesk.engine.methods.findings.search import MOST_CONDITIONS, find
from fairdesk.engine.stage import Stage

__all__ = ["FINDINGS", "STAGES", "Finding", "Findings"]

FINDINGS = Stage(
    "findings",
    "Searching for gaps",
    Findings,
    find,
    Findings.to_json,
    reads=("reference", "justified", "suspect"),
    effort=10,
    settings=(MOST_CONDITIONS,),
)
STAGES: tuple[Stage[Any], ...] = (FINDINGS,)
