"""`--new-data`: repeat an audit on another file, and say how its findings changed."""

import argparse
from collections.abc import Sequence
from pathlib import Path

from fairdesk.added_tables import Wanted
from fairdesk.api import Audited, Start, run_audit
from fairdesk.cli.choices import pairs
from fairdesk.engine.audit.editing import with_edits
from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import make_table
from fairdesk.engine.table.adding.assembly import additions_in
from fairdesk.project.new_data import carried_over, match_columns, pinned, to_compare
from fairdesk.report.blocks import Cell, Paragraph, Table
from fairdesk.report.changes import change_blocks


def add_new_data_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the same audit on another file").add_argument
    add("--new-data", type=Path, metavar="FILE", help="audit this with FILE's choices, and compare")
    add("--new-table", action="append", metavar="NAME=FILE", help="replace an added table too")
    add("--match", action="append", metavar="OLD=NEW", help="a renamed column; OLD= drops it")


def new_paths(args: argparse.Namespace) -> dict[str | None, Path]:
    """By the name of the added table that each replaces, or None for the first table."""
    given = [(None, args.new_data), *pairs(args.new_table, "new-table")]
    return {name: Path(path) for name, path in given if path}


def audit_new_data(
    args: argparse.Namespace, start: Start, plan: Plan, tables: Sequence[Wanted], progress: Progress
) -> tuple[Audited, str]:
    """The new file's audit, and the comparison as text."""
    old = run_audit(start, to_compare(plan), progress, tables)
    added, paths = additions_in(old.result.plan.edits), new_paths(args)
    plan, first = with_edits(plan, *added), paths.pop(None, None)
    names = [edit.file.name for edit in added]
    for name in map(str, paths):
        if names.count(name) != 1:
            raise InputError(f'No one added table is called "{name}". {suggestion(name, names)}')
    others = {edit.file: paths[edit.file.name] for edit in added if edit.file.name in paths}
    matching = match_columns(old.source, plan, first, progress, others)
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
