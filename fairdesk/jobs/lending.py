"""Loans and mortgages."""

from fairdesk.examples import example_named
from fairdesk.jobs.declaration import (
    EMPLOYMENT_SECTIONS,
    GROUPS,
    ROWS,
    TIMING,
    WORDS,
    Job,
    basis,
    decision,
)

JOB = Job(
    "lending",
    "Lending",
    "Are like applicants denied more often, and where?",
    "A row for each application, with how it ended, the applicant's race or sex, and their means.",
    asks=(
        decision("Which column says whether the loan was approved?"),
        GROUPS,
        TIMING,
        basis("What is a fair reason to deny a loan?", "income, debt or credit score"),
        ROWS,
        WORDS,
    ),
    examples=(example_named("redlining"),),
    words={"person": "applicant", "people": "applicants", "good": "approved", "bad": "denied"},
    insists_on_words=True,
    decision_names=r"action( taken)?|approved|den(y|ied)|decision|loan status",
    stages=("odds",),
    staff_names="officer|underwriter|broker|originator",
    leads_with_rates=True,
    by_names=("lender|bank|branch", "county"),
    unoffered=EMPLOYMENT_SECTIONS,
    outline=("rates", "breakdown", "findings", "proxies"),
)
