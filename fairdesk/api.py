"""The Python call, on which the command line is built."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypedDict, Unpack

import pandas as pd

from fairdesk.added_tables import Wanted, tables_wanted, with_tables
from fairdesk.choices import plan_from
from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.conditions import Condition
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.background import Background
from fairdesk.engine.plan.benchmark import Benchmark
from fairdesk.engine.plan.edits import Edit
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.plan.reporting import Reporting
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.engine.table import Source, make_table, open_source
from fairdesk.engine.table.declared import as_declared
from fairdesk.jobs.applying import set_up
from fairdesk.jobs.step_columns import names_step_columns, with_step_columns
from fairdesk.project import Project, check_same_reading, is_project, open_project

Data: TypeAlias = str | os.PathLike[str] | pd.DataFrame
Start: TypeAlias = Path | pd.DataFrame | Project
# One name or several.
Names: TypeAlias = str | Iterable[str]
# A cell's value, which is matched as text.
Cell: TypeAlias = str | float
Rows: TypeAlias = (
    Mapping[str, Cell | Iterable[Cell | None] | None] | Condition | Iterable[Condition]
)
# A further table, or a dict of it (`table`) and how it is added.
Added: TypeAlias = Data | Mapping[str, Any]
# By protected column and value: a share such as 0.154 or "15.4%", or several side by side.
Shares: TypeAlias = Mapping[str, Mapping[Any, Cell | Iterable[Cell]]]
Arcs: TypeAlias = Iterable[Iterable[str]]


class Choices(TypedDict, total=False):
    """The arguments of `audit`. None keeps the default, or a project's own choice."""

    reading: Reading | None
    join: Added | Sequence[Added] | None
    append: Added | Sequence[Added] | None
    edits: Iterable[Edit] | None
    where: Rows | None

    job: str | None
    decision: str | None
    favourable: Cell | Iterable[Cell] | None
    better: Literal["higher", "lower"] | None
    leave_out: Cell | Iterable[Cell] | None
    protected: Names | None
    bands: Mapping[str, float | Iterable[float]] | None
    reference: Mapping[str, Cell] | None
    unknown: Mapping[str, Cell | Iterable[Cell]] | None
    known: Mapping[str, Cell | Iterable[Cell]] | None
    justified: Names | None
    suspect: Names | None
    ignore: Names | None
    keep: Names | None
    later: Names | None
    copies: Names | None
    count: str | None
    weight: str | None
    cluster: str | None
    steps: Iterable[Cell] | None
    pools: Names | None
    by: Names | None
    budget: float | None
    not_raised: Mapping[int, str] | None
    actual: Mapping[str, Cell] | None
    score: str | None
    benchmark: Shares | Iterable[Shares | Benchmark] | None
    background: Data | Mapping[str, Any] | Background | None

    fixed: Names | Mapping[str, bool] | None
    order: Iterable[Names] | None
    required_arcs: Arcs | None
    forbidden_arcs: Arcs | None
    justified_arcs: Arcs | None
    suspect_arcs: Arcs | None
    within: Rows | None

    only: Names | None
    also: Names | None
    settings: Mapping[str, object] | None
    reporting: Reporting | None


@dataclass(frozen=True)
class Audited:
    source: Source
    result: Result


def audit(data: Data, **choices: Unpack[Choices]) -> Result:
    """Audit a data file, a saved project or a DataFrame.

    The choices are those of the command line, which docs/command-line.md explains. Raises
    `InputError` where the data or a choice cannot be used.
    """
    progress = Progress()
    start, plan = starting_point(data, progress)
    result = run_audit(start, plan_from(choices, plan), progress, tables_wanted(choices)).result
    for stage in result.stages:
        if stage.name in result.failures:
            raise result.failures[stage.name]
    return result


def starting_point(data: Data, progress: Progress) -> tuple[Start, Plan]:
    """The data to audit, and the plan that came with it if it is a project."""
    if isinstance(data, pd.DataFrame):
        return data, Plan()
    if not isinstance(data, str | os.PathLike):
        raise InputError(f"Give a path or a pandas DataFrame, not a {type(data).__name__}.")
    if is_project(Path(data)):
        project = open_project(Path(data), progress)
        return project, project.plan
    return Path(data), Plan()


def run_audit(
    start: Start, plan: Plan, progress: Progress, tables: Sequence[Wanted] = ()
) -> Audited:
    """A project's stored results are not used: repeating the audit is the point."""
    reading = progress.part(0, 0, "Reading the data")
    if isinstance(start, Project):
        check_same_reading(start.plan, plan)
        source = start.source
    else:
        source = open_source(start, plan.reading, reading)
    source, plan = with_tables(source, plan, tables, reading)
    if not isinstance(start, Project):
        plan = as_declared(plan, source)
    table = make_table(source, plan.edits, reading)
    if names_step_columns(table, plan):
        plan = with_step_columns(table, plan, plan.steps)
        table = make_table(source, plan.edits, reading)
    # A project that has a job holds its guesses already, and the analyst's answers to them.
    if plan.job and not (isinstance(start, Project) and start.plan.job):
        table, plan = set_up(source, table, plan, reading)
    return Audited(source, Auditor(table).run(plan, progress))
