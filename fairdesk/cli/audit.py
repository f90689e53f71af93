"""`fairdesk audit`: the same audit as the window's, with no window and no Qt."""

import argparse
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from fairdesk.added_tables import tables_wanted
from fairdesk.api import run_audit, starting_point
from fairdesk.choices import plan_from
from fairdesk.cli.added_tables import add_table_options, added_paths, tables_in
from fairdesk.cli.choices import add_choice_options, choices_in
from fairdesk.cli.imports import quick_imports
from fairdesk.cli.new_data import add_new_data_options, audit_new_data, new_paths
from fairdesk.cli.outputs import Output, add_output_options, outputs_in, say
from fairdesk.cli.reading import add_reading_options, with_reading_options
from fairdesk.cli.reporting import add_report_options, with_report_options
from fairdesk.engine.audit.catalogue import SETTINGS, STAGES
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.engine.thread_limits import load_libraries
from fairdesk.project import Project
from fairdesk.report.export import summary_text
from fairdesk.saving import check_not_source

# While a file of so many bytes is read, the other core has time to load the libraries.
SLOW_TO_READ = 20_000_000


class _Parser(argparse.ArgumentParser):
    def print_help(self, file: object = None) -> None:
        # argparse would swallow the error of a full disk.
        print(self.format_help(), end="")


def audit_command(given: list[str], own_process: bool = False) -> int:
    parser = _parser()
    args = parser.parse_args(given)
    if args.list_settings:
        say(settings_text())
        return 0
    if args.file is None:
        parser.error("name the data file or project to audit")
    inputs = [Path(each) for each in (args.file, args.background) if each]
    inputs += [*added_paths(args), *new_paths(args).values()]
    outputs = outputs_in(args, inputs)
    with ThreadPoolExecutor(1, "imports") as spare:
        # A file that cannot be looked at is for the reader to explain.
        with suppress(OSError):
            if args.file.stat().st_size > SLOW_TO_READ:
                spare.submit(quick_imports(lasting=own_process)(load_libraries))
        return _audit(args, outputs)


def _audit(args: argparse.Namespace, outputs: Sequence[tuple[Output, Path]]) -> int:
    progress = Progress(_Announcer())
    data, plan = starting_point(args.file, progress)
    plan = with_report_options(args, with_reading_options(args, plan_from(choices_in(args), plan)))
    for output, path in outputs:
        if isinstance(data, Project):
            check_not_source(path, (), *data.source.digests)
        plan = plan.with_stage(output.stage) if output.stage else plan
    tables = tables_wanted(tables_in(args))
    if new_paths(args):
        audited, comparison = audit_new_data(args, data, plan, tables, progress)
        print(comparison, file=sys.stderr if outputs else sys.stdout)
    else:
        audited = run_audit(data, plan, progress, tables)
    result = audited.result
    _report_problems(result)
    for output, path in outputs:
        if remark := output.write(audited, path, progress.part(0, 1, f"Writing {path}")):
            _note(remark)
    if not outputs:
        say(summary_text(result).rstrip("\n") + "\n")
    return 1 if result.failures else 0


def settings_text() -> str:
    lines = ["Stages (for --only and --also; * runs by default)"]
    for name, stage in STAGES.items():
        lines.append(f"  {name}{'*' if stage.by_default(Plan()) else ''}: {stage.title}")
    lines += ["", "Settings (for --set)"]
    for name, setting in SETTINGS.items():
        default = "automatic" if setting.default in (None, (), "") else str(setting.default).lower()
        choices = f" One of: {', '.join(dict(setting.choices))}." if setting.choices else ""
        lines += [f"  {name} (default {default})", f"      {setting.help}{choices}"]
    return "\n".join(lines) + "\n"


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="fairdesk audit",
        usage="fairdesk audit FILE --decision COL --favourable VALUE --protected COL [options]",
        description="Audit a data file, or repeat the audit in a saved project.",
        # An abbreviation that works today would break when an option is added.
        allow_abbrev=False,
    )
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="data or a project")
    parser.add_argument("--list-settings", action="store_true", help="list stages and settings")
    add_choice_options(parser)
    add_table_options(parser)
    add_output_options(parser)
    add_new_data_options(parser)
    add_reading_options(parser)
    add_report_options(parser)
    return parser


def _report_problems(result: Result) -> None:
    for notice in result.notices:
        _note(notice.message)
    if left_out := result.study.ledger.left_out:
        _note(" ".join(f"{e.count:,} of the rows are left out: {e.reason}." for e in left_out))
    for name, error in sorted(result.failures.items()):
        if isinstance(error, InputError | MemoryError):
            raise error
        _note(f"The stage {name} failed through a fault in fairdesk ({error!r}). The rest stands.")


def _note(text: str) -> None:
    print(f"Note: {text}", file=sys.stderr)


class _Announcer:
    """Prints each step's title once, as it starts."""

    def __init__(self) -> None:
        self._announced = {""}

    def __call__(self, label: str, fraction: float) -> None:
        for title in label.split(" · "):
            if title not in self._announced:
                self._announced.add(title)
                print(f"{title}...", file=sys.stderr)
