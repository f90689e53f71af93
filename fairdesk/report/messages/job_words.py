"""Fills in the words that the analyst left blank with those of their job."""

import re
from dataclasses import replace
from typing import Any

from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.reporting import Words
from fairdesk.engine.study import Study
from fairdesk.engine.study.guesses.later import holds_pay
from fairdesk.engine.study.guesses.outcomes import about_risk
from fairdesk.engine.table.inference.names import words_of
from fairdesk.engine.wording import listing
from fairdesk.jobs import job_named
from fairdesk.report.messages.outcome_words import amount_phrase, is_worded

_LEVELS = ("very low", "low", "medium", "moderate", "high", "very high")
_LOGARITHM = re.compile(r"\b(log|ln|lwage)")


def job_words(study: Study, plan: Plan) -> Words:
    job, chosen, outcome = job_named(plan.job), plan.reporting.words, study.outcome
    defaults: dict[str, Any] = dict(job.words)
    if outcome.numeric or (is_worded(outcome) and not job.insists_on_words):
        defaults |= {"good": "", "bad": ""}
    if job.name == "scores" and not outcome.numeric:
        defaults |= _ratings(study)
    named = amount_phrase(outcome.name) or outcome.name in dict(chosen.columns)
    if named or _LOGARITHM.search(words_of(outcome.name)) or not holds_pay(outcome.column):
        defaults["amount"] = ""
    return replace(chosen, **{k: word for k, word in defaults.items() if not getattr(chosen, k)})


def _ratings(study: Study) -> dict[str, str]:
    """Such as "rated low risk" and "rated medium or high risk"."""
    outcome = study.outcome
    every, good = (
        {each.lower() for each in own} for own in (outcome.classes.labels, outcome.good_labels)
    )
    if not every <= set(_LEVELS):
        return {}
    kind = " risk" if about_risk(study.table, outcome.column) and "high" not in good else ""
    return {
        side: f"rated {listing((level for level in _LEVELS if level in own), 'or')}{kind}"
        for side, own in (("good", good), ("bad", every - good))
    }
