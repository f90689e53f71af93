"""A row of the calibration table: a kind of table, and what its audits must show."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from benchmarks.calibration.people import Case
from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.stats import resampling


@dataclass(frozen=True)
class Check:
    name: str
    # Takes the result and the case's truth. Gives whether it happened, a list of that for each
    # of several figures, or None where this table has no such figure.
    happens: Callable[..., bool | list[bool] | None]
    target: float
    stage: str = "findings"

    @property
    def is_ceiling(self):
        return self.target < 0.5


@dataclass(frozen=True)
class Scenario:
    key: str
    title: str
    make: Callable[..., Case]
    checks: tuple[Check, ...]
    needs_data: bool = False

    def of_stages(self, stages):
        return replace(self, checks=tuple(each for each in self.checks if each.stage in stages))

    def audit(self, number):
        """The result for this scenario's table of that number, and the truth about it."""
        case = self.make(resampling.generator("calibration", self.key, number))
        stages = tuple(dict.fromkeys(check.stage for check in self.checks))
        result = Auditor(case.table).run(replace(case.plan, only=stages))
        for failure in result.failures.values():
            raise failure
        return result, case.truth

    def trial(self, number):
        """For each check, a list of whether it happened."""
        result, truth = self.audit(number)
        return {check.name: _listed(check.happens(result, truth)) for check in self.checks}


def _listed(happened):
    if happened is None:
        return []
    return [bool(each) for each in (happened if isinstance(happened, list) else [happened])]


def row(key, title, make, checks, **options):
    return Scenario(key, title, partial(make, **options), checks)
