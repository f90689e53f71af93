"""What the command line can write. An entry here is all that a new export needs."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from fairdesk.api import Audited
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.graph import GRAPH
from fairdesk.engine.methods.pay import PAY_PLANS
from fairdesk.engine.methods.repair import REPAIR
from fairdesk.engine.plan.reading import PROJECT_SUFFIX
from fairdesk.engine.progress import Progress
from fairdesk.project import save_project
from fairdesk.report.export import check_report_path, export_report
from fairdesk.report.one_page import check_one_page_path, export_one_page
from fairdesk.report.raises import check_raises_path, save_raises
from fairdesk.report.sections.graph.export import check_graph_path, export_graph
from fairdesk.report.sections.proxies.saving import save_obscured
from fairdesk.report.what_if import save_what_if
from fairdesk.saving import check_not_source, check_writable, save_bytes

STANDARD_OUTPUT = Path("-")


@dataclass(frozen=True)
class Output:
    flag: str
    help: str
    # May return something to tell the analyst.
    write: Callable[[Audited, Path, Progress], str | None]
    # Refuses a bad path before the audit starts.
    check: Callable[[Path], object] = check_writable
    # A stage that must run for it.
    stage: str | None = None


def say(text: str) -> None:
    """To standard output, as the same bytes on every system."""
    if sys.stdout is None:
        raise InputError("Cannot write to standard output: it is closed.")
    sys.stdout.flush()
    sys.stdout.buffer.write(text.encode("utf-8", "replace"))
    sys.stdout.buffer.flush()


def _check_json(path: Path) -> None:
    if path != STANDARD_OUTPUT:
        check_writable(path)


def _write_json(audited: Audited, path: Path, progress: Progress) -> None:
    if path == STANDARD_OUTPUT:
        say(audited.result.to_json())
    else:
        save_bytes(path, audited.result.to_json().encode())


def _write_report(audited: Audited, path: Path, progress: Progress) -> None:
    export_report(audited.result, path, progress)


def _check_project(path: Path) -> None:
    if path.suffix.lower() != PROJECT_SUFFIX:
        raise InputError(f"Cannot save {path}: a project's name must end in {PROJECT_SUFFIX}.")
    check_writable(path)


def _write_project(audited: Audited, path: Path, progress: Progress) -> str:
    save_project(path, audited.source, audited.result.plan, audited.result, progress)
    return f"{path} holds a full copy of the data. Share it only as you would share the data."


def _write_graph(audited: Audited, path: Path, progress: Progress) -> str | None:
    graph = audited.result.get(GRAPH)
    if graph is None:
        return f"{path} was not written, since the graph could not be learned."
    export_graph(graph, audited.result.plan, path)
    return None


def _write_obscured(audited: Audited, path: Path, progress: Progress) -> str:
    return save_obscured(audited.result.study, audited.result.plan, path, progress)


def _check_what_if(path: Path) -> None:
    if path.suffix.lower() != ".csv":
        raise InputError(f"Cannot write {path}: the what-if table's name must end in .csv.")
    check_writable(path)


def _write_what_if(audited: Audited, path: Path, progress: Progress) -> str:
    return save_what_if(audited.result, path, progress)


OUTPUTS = (
    Output("--json", "the result as JSON; - is standard output", _write_json, _check_json),
    Output("--report", "a report: .pdf, .html, .docx or .xlsx", _write_report, check_report_path),
    Output(
        "--one-page",
        "the answer's opening sentence and its chart: .png, .svg or .pdf",
        lambda audited, path, progress: export_one_page(audited.result, path, progress),
        check_one_page_path,
    ),
    Output("--obscured", "the table as CSV, with the protected columns obscured", _write_obscured),
    Output("--save", "a project (.fairdesk), which holds the data", _write_project, _check_project),
    Output(
        "--graph",
        "the causal graph: .svg, .png, .dot or .graphml",
        _write_graph,
        check_graph_path,
        GRAPH.name,
    ),
    Output(
        "--repair",
        "a what-if table (.csv) with the fewest decisions changed to close the gaps",
        _write_what_if,
        _check_what_if,
        REPAIR.name,
    ),
    Output(
        "--raises",
        "a pay plan's raises (.xlsx); choose the plan with --set pay.plan=NAME",
        lambda audited, path, progress: save_raises(audited.result, path, progress),
        check_raises_path,
        PAY_PLANS.name,
    ),
)


def add_output_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("output (with none, a summary is printed)")
    for output in OUTPUTS:
        group.add_argument(
            output.flag,
            dest=output.flag,
            action="append",
            type=Path,
            metavar="PATH",
            help=output.help,
        )


def outputs_in(args: argparse.Namespace, inputs: list[Path]) -> list[tuple[Output, Path]]:
    """The outputs asked for, with their paths checked."""
    wanted = [(output, path) for output in OUTPUTS for path in getattr(args, output.flag) or ()]
    taken: set[Path] = set()
    for output, path in wanted:
        output.check(path)
        if output.flag != "--save":
            check_not_source(path, inputs)
        if path.resolve() in taken:
            raise InputError(f"Cannot write {path} twice. Give each output its own name.")
        taken.add(path.resolve())
    return wanted
