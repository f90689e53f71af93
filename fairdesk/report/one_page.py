"""The answer's opening sentence and its chart, by themselves, as a picture or a PDF."""

import os
from pathlib import Path

from fairdesk.engine.errors import InputError
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.report.blocks import BarChart, Paragraph
from fairdesk.report.charts import framed
from fairdesk.report.charts.svg import drawing_svg
from fairdesk.report.document import assemble
from fairdesk.report.sections.answer import quote_of
from fairdesk.report.typesetting import drawing_json, drawing_png, typeset
from fairdesk.report.words import listing
from fairdesk.saving import check_writable, save_bytes

SUFFIXES = (".png", ".svg", ".pdf")


def public_quote(result: Result, progress: Progress) -> tuple[str, BarChart]:
    """Taken from the report's page one, so that the two hide the same and can go out together."""
    if (quote := quote_of(result)) is None:
        raise InputError("There is no sentence to give, since the answer was not worked out.")
    page = assemble(result, progress).summary
    text = next((b.text for b in page if isinstance(b, Paragraph) and b.tone == "lead"), None)
    chart = next((b for b in page if isinstance(b, BarChart) and b.key == quote.chart.key), None)
    if text is None or chart is None:
        raise InputError(
            f"The sentence is about fewer than {result.plan.reporting.smallest_cell} people, so it "
            "is withheld. Pick another group, or change the privacy limit on the Report page."
        )
    return text, chart


def check_one_page_path(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"Cannot write {path}: its name must end in {listing(SUFFIXES, 'or')}.")
    check_writable(path)


def export_one_page(result: Result, path: str | os.PathLike[str], progress: Progress) -> None:
    path = Path(path)
    check_one_page_path(path)
    text, chart = public_quote(result, progress)
    drawing, suffix = framed(chart, above=text), path.suffix.lower()
    if suffix == ".svg":
        content = drawing_svg(drawing, chart.title, text).encode()
    elif suffix == ".png":
        content = drawing_png(drawing)
    else:
        content = typeset("picture.typ", drawing_json(drawing), "pdf")[0]
    save_bytes(path, content)
