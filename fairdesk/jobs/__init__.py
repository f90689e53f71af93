"""What the analyst came to do. Each job is one module, named in `JOBS`.

Start imports these, so none of them imports numpy or the plan when it is loaded.
"""

from fairdesk.engine.errors import InputError, suggestion
from fairdesk.examples import EXAMPLES, Example
from fairdesk.jobs import hiring, layoffs, lending, other, pay, scores, stops
from fairdesk.jobs.declaration import Job

__all__ = ["JOBS", "OTHER", "Job", "every_example", "job_named"]

OTHER = other.JOB
JOBS = (pay.JOB, hiring.JOB, layoffs.JOB, lending.JOB, stops.JOB, scores.JOB, OTHER)


def job_named(name: str | None) -> Job:
    """A plan that names no job is asked and worded as any other table is."""
    known = {job.name: job for job in JOBS}
    if name is not None and name not in known:
        raise InputError(f'There is no job "{name}". {suggestion(name, known)}')
    return known[name] if name else OTHER


def every_example() -> tuple[Example, ...]:
    return tuple(dict.fromkeys([*(each for job in JOBS for each in job.examples), *EXAMPLES]))
