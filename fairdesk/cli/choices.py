"""The options that make the plan. Each has the name of the Python call's argument."""

import argparse
from typing import Any

from fairdesk.engine.errors import InputError
from fairdesk.engine.plan.questions import split_list, split_pair
from fairdesk.jobs import JOBS

_SINGLE = ("job", "decision", "better", "count", "weight", "cluster", "score")
_LISTS = {
    "favourable": ("VALUE", "a good outcome, as the file spells it"),
    "leave_out": ("VALUE", 'an outcome that is neither good nor bad; "" for none'),
    "protected": ("COL", "a column such as sex, race or age"),
    "justified": ("COL", "a column that you accept as a basis for the decision"),
    "suspect": ("COL", "a column that is no acceptable basis"),
    "ignore": ("COL", "a column to leave out"),
    "keep": ("COL", "use a column that would be ignored by default"),
    "later": ("COL", "a column set after the decision, so never an explanation"),
    "copies": ("COL", "a column that copies a protected column, so never an explanation"),
    "steps": ("VALUE", "the decision's values as the furthest step reached, earliest first"),
    "pools": ("COL", "people compete only within these, such as a requisition"),
    "by": ("COL", "break the answer down by this: a job, a place or a date"),
    "only": ("STAGE", "run these stages and what they need, nothing else"),
    "also": ("STAGE", "also run a stage that does not run by default"),
}
_ONE_OF = {"steps": "step", "pools": "pool"}
_PAIRS = {
    "reference": "the group that the others are compared with",
    "unknown": "a protected value that stands for no answer, besides those recognised",
    "known": "a protected value that is a real group, though it reads like no answer",
    "actual": "what really happened, and its value that merits the good outcome",
    "where": "audit these rows only; repeat a column to allow several values",
    "within": "measure group-level effects among these people",
}
_ARCS = {
    "required_arcs": ("--require-arc", "an arc that the graph must have"),
    "forbidden_arcs": ("--forbid-arc", "an arc that the graph must not have"),
    "justified_arcs": ("--justified-arc", "an arc that you accept"),
    "suspect_arcs": ("--suspect-arc", "an arc that you do not accept"),
}


def add_choice_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("choices (repeat an option to give several)").add_argument
    jobs = ", ".join(job.name for job in JOBS)
    add("--job", metavar="NAME", help=f"{jobs}: its words, stages and guesses")
    add("--decision", metavar="COL", help="the column to audit")
    add("--better", choices=["higher", "lower"], help="for a numeric decision such as pay")
    for name, (metavar, text) in _LISTS.items():
        flag = _ONE_OF.get(name, name.replace("_", "-"))
        add(f"--{flag}", action="append", dest=name, metavar=metavar, help=text)
    add("--count", metavar="COL", help="how many people each row stands for")
    add("--score", metavar="COL", help="a number on which the decision is or could be cut")
    add(
        "--benchmark",
        action="append",
        metavar="COL=VALUE=SHARE",
        help="a group's share of the population; with it no decision is needed",
    )
    add("--budget", metavar="N", help="for the budget pay plan, in the decision's units")
    add("--not-raised", action="append", metavar="ROW=REASON", help="no pay plan raises this row")
    add("--weight", metavar="COL", help="a survey weight")
    add(
        "--cluster",
        metavar="COL",
        help='rows that share it are not independent; "" for none',
    )
    for name, text in _PAIRS.items():
        add(f"--{name}", action="append", metavar="COL=VALUE", help=text)
    add(
        "--bands", action="append", metavar="COL=N,N", help="where a protected number's bands start"
    )
    add("--fixed", action="append", metavar="COL", help="fixed from birth, so nothing causes it")
    add("--not-fixed", action="append", metavar="COL", help="not so, whatever its name suggests")
    add("--order", action="append", metavar="COL,COL", help="a causal tier, earliest first")
    for name, (flag, text) in _ARCS.items():
        add(flag, action="append", dest=name, metavar="FROM,TO", help=text)
    add("--background", metavar="FILE", help="group shares by postcode or the like, as in a census")
    add("--background-by", metavar="COL[=COL]", help="the column that they go by, and FILE's name")
    add("--background-group", action="append", metavar="NAME", help="a group of FILE (default all)")
    add("--background-unit", choices=["shares", "percent", "counts"], help="what its numbers are")
    add("--set", action="append", metavar="NAME=VALUE", help="a setting; see --list-settings")


def choices_in(args: argparse.Namespace) -> dict[str, Any]:
    choices = {name: getattr(args, name) for name in (*_SINGLE, *_LISTS)}
    for name in ("order", *_ARCS):
        if given := getattr(args, name):
            choices[name] = [split_list(each) for each in given]
    for name in ("reference", "actual"):
        choices[name] = dict(pairs(getattr(args, name), name)) or None
    for name in ("where", "within", "unknown", "known"):
        wanted: dict[str, list[str]] = {}
        for column, value in pairs(getattr(args, name), name):
            wanted.setdefault(column, []).append(value)
        choices[name] = wanted or None
    choices["bands"] = {name: cuts.split(",") for name, cuts in pairs(args.bands, "bands")} or None
    fixed = dict.fromkeys(args.fixed or (), True) | dict.fromkeys(args.not_fixed or (), False)
    choices["fixed"] = fixed or None
    choices["budget"] = args.budget
    choices["not_raised"] = dict(pairs(args.not_raised, "not-raised")) or None
    choices["settings"] = dict(pairs(args.set, "set"))
    choices["background"] = _background(args)
    choices["benchmark"] = _benchmark(args.benchmark)
    return choices


def _benchmark(given: list[str] | None) -> dict[str, dict[str, list[str]]] | None:
    shares: dict[str, dict[str, list[str]]] = {}
    for column, rest in pairs(given, "benchmark"):
        value, _, share = rest.rpartition("=")
        if not value:
            raise InputError(
                f'--benchmark takes COL=VALUE=SHARE, as in sex=F=0.51, got "{column}={rest}".'
            )
        shares.setdefault(column, {}).setdefault(value, []).append(share)
    return shares or None


def _background(args: argparse.Namespace) -> dict[str, Any] | None:
    column, key = split_pair(args.background_by or "")
    how = {"column": column, "key": key, "groups": args.background_group}
    how["unit"] = args.background_unit
    if args.background is None and any(how.values()):
        raise InputError("Name the second table with --background FILE.")
    return {"table": args.background, **how} if args.background else None


def pairs(given: list[str] | None, option: str) -> list[tuple[str, str]]:
    """Split at the first "=", since a value such as "<=50K" can hold another."""
    found = []
    for name, value in map(split_pair, given or ()):
        if value is None:
            raise InputError(f'--{option} takes a name, "=" and a value, got "{name}".')
        found.append((name, value))
    return found
