"""Every choice that the analyst makes, as one frozen value.

This package imports nothing heavy, so that the window can open before the engine has loaded.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

from fairdesk.engine.conditions import Condition
from fairdesk.engine.plan.background import Background
from fairdesk.engine.plan.benchmark import Benchmark
from fairdesk.engine.plan.edits import Edit
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.plan.reporting import Reporting

Role = Literal[
    "decision",
    "protected",
    "justified",
    "suspect",
    "unreviewed",
    "actual",
    "count",
    "weight",
    "ignored",
    "later",
    "copy",
]
SettingValue = bool | int | float | str | tuple[str, ...] | None
Arc = tuple[str, str]


@dataclass(frozen=True)
class OpenStep:
    """One step that is being audited by itself, and the choices to go back to afterwards."""

    step: str
    reached: Condition
    favourable: tuple[str, ...]
    leave_out: tuple[str, ...]


@dataclass(frozen=True)
class Plan:
    reading: Reading = field(default_factory=Reading)
    edits: tuple[Edit, ...] = ()
    where: tuple[Condition, ...] = ()

    decision: str | None = None
    favourable: tuple[str, ...] = ()
    better: Literal["higher", "lower"] | None = None
    protected: tuple[str, ...] = ()
    # For a numeric protected column, the values at which a new band starts.
    bands: tuple[tuple[str, tuple[float, ...]], ...] = ()
    reference: tuple[tuple[str, str], ...] = ()
    justified: tuple[str, ...] = ()
    suspect: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    count: str | None = None
    # The column, and its value that merits the favourable decision.
    actual: tuple[str, str] | None = None
    # Group shares from a second table. With these, the data needs no protected column.
    background: Background | None = None

    # Causal tiers, earliest first.
    order: tuple[tuple[str, ...], ...] = ()
    required_arcs: tuple[Arc, ...] = ()
    forbidden_arcs: tuple[Arc, ...] = ()
    justified_arcs: tuple[Arc, ...] = ()
    suspect_arcs: tuple[Arc, ...] = ()
    # The people within whom group-level effects are measured.
    within: tuple[Condition, ...] = ()

    # Stages to run in place of the default ones, and besides them.
    only: tuple[str, ...] = ()
    also: tuple[str, ...] = ()
    settings: tuple[tuple[str, SettingValue], ...] = ()
    reporting: Reporting = field(default_factory=Reporting)
    # Rows that share this column's value are not independent. None takes a person's identifier
    # that repeats, and "" takes nothing. The column is no explanation unless it has a role too.
    cluster: str | None = None
    # A survey weight, which scales estimates and not the amount of evidence.
    weight: str | None = None
    # The name of one of `fairdesk.jobs`. With none, no guess is ever written into the plan.
    job: str | None = None
    # The title of the known file layout that made the first choices, if one did.
    layout: str = ""
    # Values of the decision that are neither good nor bad, such as "withdrawn".
    leave_out: tuple[str, ...] = ()
    # Columns set after the decision, and copies of a protected column. Neither takes any part.
    later: tuple[str, ...] = ()
    copies: tuple[str, ...] = ()
    # Whether a column is fixed from birth, where the analyst overrides `table.fixed.why_fixed`.
    fixed: tuple[tuple[str, bool], ...] = ()
    # Protected columns' values that stand for no answer, and values that only seem to.
    unknown: tuple[tuple[str, str], ...] = ()
    known: tuple[tuple[str, str], ...] = ()
    # The decision's values as the furthest step reached, earliest first. One that is also left out
    # stands for those who withdrew after the step before it. ("",) says that there are no steps.
    steps: tuple[str, ...] = ()
    open_step: OpenStep | None = None
    # People compete only with those who share all of these columns' values.
    pools: tuple[str, ...] = ()
    # The answer is broken down by each of these columns in turn.
    by: tuple[str, ...] = ()
    # Data rows, counted from 1, that no pay plan may raise, each with the analyst's reason.
    not_raised: tuple[tuple[int, str], ...] = ()
    # Population shares, of which several sets can stand side by side. They need no decision.
    benchmark: tuple[Benchmark, ...] = ()
    # A number on which the decision is or could be cut, whatever its role.
    score: str | None = None

    @property
    def has_benchmark(self) -> bool:
        """Whether there are shares to set the groups' counts against, typed or by area."""
        return bool(self.protected and (self.benchmark or self.background))

    @property
    def is_complete(self) -> bool:
        """Whether the three choices that have no default are made, or a benchmark needs none."""
        if not self.decision:
            return self.has_benchmark
        groups = self.protected or self.background
        return bool((self.favourable or self.better) and groups)

    @property
    def ladder(self) -> tuple[str, ...]:
        """The steps themselves, without the withdrawals that are placed among them."""
        left = {value.casefold() for value in self.leave_out}
        return tuple(value for value in self.steps if value and value.casefold() not in left)

    def role(self, column: str) -> Role | None:
        """The role that the analyst gave, or None where the default applies."""
        roles = self.roles(column)
        return roles[0] if roles else None

    def roles(self, column: str) -> list[Role]:
        holders: dict[Role, Iterable[str | None]] = {
            "decision": [self.decision],
            "protected": self.protected,
            "count": [self.count],
            "weight": [self.weight],
            "actual": (self.actual or ())[:1],
            "ignored": self.ignore,
            "later": self.later,
            "copy": self.copies,
            "justified": self.justified,
            "suspect": self.suspect,
            "unreviewed": self.keep,
        }
        return [role for role, columns in holders.items() if column in columns]

    def with_role(self, column: str, role: Role | None, actual_value: str = "") -> "Plan":
        """Give `column` this role and no other; None restores its default."""
        if self.roles(column) == [role] and role != "actual":
            return self

        def listed(names: tuple[str, ...], own: Role) -> tuple[str, ...]:
            others = tuple(name for name in names if name != column)
            return (*others, column) if role == own else others

        plan = replace(
            self,
            protected=listed(self.protected, "protected"),
            justified=listed(self.justified, "justified"),
            suspect=listed(self.suspect, "suspect"),
            ignore=listed(self.ignore, "ignored"),
            later=listed(self.later, "later"),
            copies=listed(self.copies, "copy"),
            keep=listed(self.keep, "unreviewed"),
            reference=tuple(pair for pair in self.reference if pair[0] != column),
            unknown=tuple(pair for pair in self.unknown if pair[0] != column),
            known=tuple(pair for pair in self.known if pair[0] != column),
            bands=tuple(pair for pair in self.bands if pair[0] != column),
            benchmark=tuple(each for each in self.benchmark if each.column != column),
        )
        if role == "decision" or self.decision == column:
            decision = column if role == "decision" else None
            plan = replace(plan, decision=decision, favourable=(), better=None, leave_out=())
            opened = self.open_step and self.open_step.reached
            where = tuple(each for each in plan.where if each != opened)
            plan = replace(plan, steps=(), open_step=None, where=where)
        if role == "count" or self.count == column:
            plan = replace(plan, count=column if role == "count" else None)
        if role == "weight" or self.weight == column:
            plan = replace(plan, weight=column if role == "weight" else None)
        if role == "actual" or (self.actual and self.actual[0] == column):
            plan = replace(plan, actual=(column, actual_value) if role == "actual" else None)
        return plan

    def with_unknown(self, column: str, value: str, unknown: bool) -> "Plan":
        """Say whether a value of a protected column stands for no answer."""
        chosen = (column, value)

        def listed(pairs: tuple[tuple[str, str], ...], held: bool) -> tuple[tuple[str, str], ...]:
            return (*(pair for pair in pairs if pair != chosen), *[chosen] * held)

        return replace(
            self, unknown=listed(self.unknown, unknown), known=listed(self.known, not unknown)
        )

    def with_setting(self, name: str, value: SettingValue) -> "Plan":
        """None restores the setting's default."""
        settings = {**dict(self.settings), name: value}
        chosen = ((key, settings[key]) for key in sorted(settings) if settings[key] is not None)
        return replace(self, settings=tuple(chosen))

    def with_background(self, background: Background | None) -> "Plan":
        """The column that the shares go by is kept, even if it looks like an identifier."""
        plan = replace(self, background=background)
        if background and self.role(background.column) is None:
            return plan.with_role(background.column, "unreviewed")
        return plan

    def with_fixed(self, column: str, fixed: bool | None) -> "Plan":
        """Say whether a column is fixed from birth; None leaves it to its name and values."""
        others = [pair for pair in self.fixed if pair[0] != column]
        chosen = [] if fixed is None else [(column, fixed)]
        return replace(self, fixed=tuple(sorted(others + chosen)))

    def with_stage(self, name: str) -> "Plan":
        """Ask for a stage that does not run by default."""
        return replace(self, also=tuple(sorted({*self.also, name})))

    def narrowed(self, fields: Iterable[str], settings: Iterable[str] = ()) -> "Plan":
        """These fields and settings alone, with every other choice at its default."""
        names = set(settings)
        kept = tuple(pair for pair in self.settings if pair[0] in names)
        return Plan(settings=kept, **{name: getattr(self, name) for name in fields})
