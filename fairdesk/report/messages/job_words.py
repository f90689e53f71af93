"""Fills in the words that the analyst left blank with those of their job."""

import re
from dataclasses import replace
from typing import Any

from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.reporting import Words
from fairdesk.engine.study import Study
from fairdesk.engine.study.guesses.later import holds_pay
from fairdesk.engine.table.inference.names import words_of
from fairdesk.jobs import job_named
from fairdesk.report.messages.outcome_words import amount_phrase, is_worded

_LOGARITHM = re.compile(r"\b(log|ln|lwage)")


def job_words(study: Study, plan: Plan) -> Words:
    job, chosen, outcome = job_named(plan.job), plan.reporting.words, study.outcome
    defaults: dict[str, Any] = dict(job.words)
    if outcome.numeric or (is_worded(outcome) and not job.insists_on_words):
        defaults |= {"good": "", "bad": ""}
    named = amount_phrase(outcome.name) or outcome.name in dict(chosen.columns)
    if named or _LOGARITHM.search(words_of(outcome.name)) or not holds_pay(outcome.column):
        defaults["amount"] = ""
    return replace(chosen, **{k: word for k, word in defaults.items() if not getattr(chosen, k)})
