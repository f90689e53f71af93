"""`--new-data`: repeat an audit on another file, and say how its findings changed."""

import argparse
from dataclasses import replace
from pathlib import Path

from fairdesk.api import Audited, Start, run_audit
from fairdesk.cli.choices import pairs
from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import make_table
from fairdesk.project.new_data import carried_over, match_columns, pinned
from fairdesk.report.blocks import Cell, Paragraph, Table
from fairdesk.report.changes import change_blocks


def add_new_data_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the same audit on another file").add_argument
    add("--new-data", type=Path, metavar="FILE", help="audit this with FILE's choices, and compare")
    add("--match", action="append", metavar="OLD=NEW", help="a renamed column; OLD= drops it")


def audit_new_data(
    args: argparse.Namespace, start: Start, plan: Plan, progress: Progress
) -> tuple[Audited, str]:
    """The new file's audit, and the comparison as text."""
    old = run_audit(start, replace(plan, only=(FINDINGS.name,), also=()), progress)
    matching = match_columns(old.source, plan, args.new_data, progress)
    plan = carried_over(pinned(plan, old.result.study), matching, dict(pairs(args.match, "match")))
    result = Auditor(make_table(matching.source, plan.edits, progress)).run(plan, progress)
    lines = []
    if old.result.get(FINDINGS) and result.get(FINDINGS):
        for block in change_blocks(old.result, result):
            if isinstance(block, Paragraph):
                lines.append(block.text)
            elif isinstance(block, Table):
                lines += [_line(*row.cells) for row in block.rows]
    return Audited(matching.source, result), "".join(f"{line}\n" for line in lines)


def _line(status: Cell, finding: Cell, then: Cell, now: Cell, how: Cell = "") -> str:
    return f"  {status}. {finding}: {then} then, {now} now. {how}".rstrip()
