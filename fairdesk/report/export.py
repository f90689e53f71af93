"""Saves a result as a report, in the format that the file's name asks for."""

import os
import textwrap
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from fairdesk.engine.errors import InputError
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph, Table, Waterfall
from fairdesk.report.document import Document, assemble, chosen_sections
from fairdesk.report.document.appendix import failed_steps
from fairdesk.report.document.summary import NO_VERDICT, summaries, what_was_checked
from fairdesk.report.lettering import printable
from fairdesk.report.sections.answer import story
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
    parts: list[tuple[str, list[str]]] = [("What was checked", [what_was_checked(result)])]
    if told := story(result):
        opening = (block for each in (*told.top, told.everyone) for block in each.blocks)
        parts.append(("The answer", list(_lines(opening))))
        later = (told.accounts, told.worst, told.firmness, told.missed)
        parts += [(each.title, list(_lines(each.blocks))) for each in later]
    else:
        found = summaries(result, chosen_sections(result.plan))
        parts.append(("What was found", list(_lines(found))))
    parts.append(("Steps that did not finish", list(failed_steps(result))))
    wrapper = textwrap.TextWrapper(
        TERMINAL_WIDTH, "  - ", "    ", break_long_words=False, break_on_hyphens=False
    )
    said = ["\n".join([title, *map(wrapper.fill, texts)]) for title, texts in parts if texts]
    return printable("\n\n".join([*said, f"{NO_VERDICT}\n"]))


def _lines(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        if isinstance(block, Paragraph):
            yield block.text
        elif isinstance(block, Waterfall):
            yield "; ".join(f"{bar.label}: {bar.text}" for bar in block.bars) + "."
        elif isinstance(block, Table):
            for label, *cells in (row.cells for row in block.rows):
                pairs = zip(block.header[1:], map(str, cells), strict=True)
                figures = (f"{head}: {cell}" for head, cell in pairs if cell != "–")
                yield f"{label}. {'; '.join(figures)}."
