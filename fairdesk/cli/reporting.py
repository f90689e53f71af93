"""The command line's options for the report."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import Any

from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.reporting import Reporting
from fairdesk.report.document import with_appendix, with_section
from fairdesk.report.logo import read_logo


def add_report_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the report")
    group.add_argument("--title", metavar="TEXT", help="the report's title")
    group.add_argument("--author", metavar="TEXT", help="who prepared it")
    group.add_argument("--summary", metavar="TEXT", help="your own summary, for page one")
    group.add_argument("--records-from", metavar="TEXT", help="whose records they are")
    for side, example in (("good", "promoted"), ("bad", "passed over")):
        about = f'what to call the {side} outcome, after "were": such as "{example}"'
        group.add_argument(f"--call-{side}", metavar="TEXT", help=about)
    group.add_argument("--logo", type=Path, metavar="FILE", help="a picture for page one")
    group.add_argument(
        "--appendix",
        action=argparse.BooleanOptionalAction,
        help="add the technical appendix to the brief (the default unless a job is named)",
    )
    group.add_argument(
        "--section",
        "--layout",
        action="append",
        default=[],
        dest="with_sections",
        metavar="NAME",
        help="add a section that is off by default, such as a legal layout (repeatable)",
    )
    group.add_argument(
        "--without-section",
        action="append",
        default=[],
        dest="without_sections",
        metavar="NAME",
        help="leave a section out (repeatable)",
    )
    group.add_argument(
        "--smallest-cell",
        type=int,
        metavar="N",
        help=f"withhold figures about fewer people (default {Reporting.smallest_cell}; 1 is off)",
    )
    group.add_argument(
        "--individuals",
        action=argparse.BooleanOptionalAction,
        help="include rows about single people (left out by default)",
    )
    group.add_argument(
        "--name-places",
        action=argparse.BooleanOptionalAction,
        help="name officers and precincts (unnamed by default)",
    )


def with_report_options(args: argparse.Namespace, plan: Plan) -> Plan:
    """Lay the options that were given over the plan's own choices."""
    if args.smallest_cell is not None and args.smallest_cell < 1:
        raise InputError(f"--smallest-cell must be at least 1, got {args.smallest_cell}.")
    names = ("title", "author", "summary", "smallest_cell", "individuals", "name_places")
    given: dict[str, Any] = {name: vars(args)[name] for name in names} | {
        "logo": args.logo and read_logo(args.logo)
    }
    chosen: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    named = {"whose": args.records_from, "good": args.call_good, "bad": args.call_bad}
    words = {name: text for name, text in named.items() if text is not None}
    chosen["words"] = replace(plan.reporting.words, **words)
    plan = replace(plan, reporting=replace(plan.reporting, **chosen))
    if args.appendix is not None:
        plan = with_appendix(plan, args.appendix)
    for key in args.with_sections:
        plan = with_section(plan, key, True)
    for key in args.without_sections:
        plan = with_section(plan, key, False)
    return plan
