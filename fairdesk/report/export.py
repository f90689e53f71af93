"""Saves a result as a report, in the format that the file's name asks for."""

import os
import textwrap
from collections.abc import Callable
from itertools import chain
from pathlib import Path

from fairdesk.engine.errors import InputError
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.report.document import Document, assemble, chosen_sections
from fairdesk.report.document.appendix import failed_steps
from fairdesk.report.document.summary import summaries_of, what_was_checked
from fairdesk.report.lettering import printable
from fairdesk.report.words import listing
from fairdesk.report.writers.excel import write_excel
from fairdesk.report.writers.html import write_html
from fairdesk.report.writers.pdf import write_pdf
from fairdesk.report.writers.word import write_word
from fairdesk.saving import check_writable, save_bytes

# Each extension's name in the window, and its writer.
FORMATS: dict[str, tuple[str, Callable[[Document, Progress], bytes]]] = {
    ".pdf": ("PDF", write_pdf),
    ".docx": ("Word", write_word),
    ".html": ("Web page", write_html),
    ".xlsx": ("Excel", write_excel),
}
TERMINAL_WIDTH = 96


def check_report_path(path: Path) -> None:
    """Refuse a path before any time is spent on the audit."""
    if path.suffix.lower() not in FORMATS and not path.is_dir():
        raise InputError(
            f"Cannot write a report to {path}: its name must end in {listing(FORMATS, 'or')}."
        )
    check_writable(path)


def export_report(
    result: Result, path: str | os.PathLike[str], progress: Progress | None = None
) -> None:
    """The old file stays whole unless the new one is complete."""
    path, progress = Path(path), progress or Progress()
    check_report_path(path)
    _, write = FORMATS[path.suffix.lower()]
    # A workbook is for looking things up, so its length costs the reader nothing.
    document = assemble(result, progress.part(0, 0.3), in_full=write is write_excel)
    content = write(document, progress.part(0.3, 1))
    progress.step(1)
    save_bytes(path, content)


def summary_text(result: Result) -> str:
    """For the analyst's own terminal, so nothing is withheld or cut to fit a page."""
    found = chain(*summaries_of(result, chosen_sections(result.plan)))
    parts = [
        ("What was checked", [what_was_checked(result)]),
        ("What was found", [paragraph.text for paragraph in found]),
        ("Steps that did not finish", list(failed_steps(result))),
    ]
    wrapper = textwrap.TextWrapper(
        TERMINAL_WIDTH, "  - ", "    ", break_long_words=False, break_on_hyphens=False
    )
    said = ["\n".join([title, *map(wrapper.fill, texts)]) for title, texts in parts if texts]
    return printable("\n\n".join([*said, "This is statistical evidence, not a legal opinion.\n"]))
