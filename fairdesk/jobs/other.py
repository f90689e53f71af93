"""Any table of decisions about people."""

from fairdesk.examples import example_named
from fairdesk.jobs.declaration import GROUPS, ROWS, TIMING, WORDS, Job, basis, decision

JOB = Job(
    "other",
    "Any other table",
    "Is any group treated worse, where, and how sure is that?",
    "A row for each person (or a count of people), with the decision and their sex, race or age.",
    asks=(
        decision("Which column holds the decision?"),
        GROUPS,
        TIMING,
        basis("What is a fair basis for the decision?", "a qualification"),
        ROWS,
        WORDS,
    ),
    examples=tuple(map(example_named, ("bonus-direct", "bonus-indirect", "berkeley"))),
)
