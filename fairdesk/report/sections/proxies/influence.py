"""Each column's influence on a model of the decision."""

from collections.abc import Sequence

from fairdesk.engine.methods.proxies import LEVELS, Influence, Influences
from fairdesk.engine.methods.proxies.models import MODELS
from fairdesk.engine.stats.measure import Measure
from fairdesk.report.blocks import Bar, BarChart, Line, LineChart, Paragraph, Row, Table
from fairdesk.report.numbers import Number, Style, spell
from fairdesk.report.words import listing


def subject(entry: Influence) -> str:
    return listing(entry.columns) + (" together" if len(entry.columns) > 1 else "")


def bar_label(entry: Influence, protected: Sequence[str]) -> str:
    alone = len(entry.columns) == 1 and entry.columns[0] in protected
    return subject(entry) + (" (protected)" if alone else "")


def model_paragraphs(influences: Influences) -> list[Paragraph]:
    accuracy = influences.accuracy
    paragraphs = [
        Paragraph(
            f"A model ({MODELS[influences.model].lower()}) was taught to imitate the decision. On "
            f"people it had not seen it is right {spell(accuracy.value, 'percent')} of the "
            f"time, against {spell(influences.majority, 'percent')} for always guessing the "
            "commonest decision. A column's influence is the accuracy lost when the column is "
            "obscured: erased, along with every trace of it in the other columns."
        )
    ]
    if accuracy.interval and accuracy.interval[0] <= influences.majority:
        paragraphs.append(
            Paragraph(
                "The model is no more accurate than that guess, so accuracy can show no influence "
                "here. Read the Brier loss, which also sees changes in the chances that it gives.",
                "warning",
            )
        )
    return paragraphs


def influence_chart(influences: Influences, protected: Sequence[str], most: int) -> BarChart:
    """The most influential columns, and the protected ones wherever they rank."""
    shown = [
        entry
        for place, entry in enumerate(influences.entries)
        if place < most or entry.columns[0] in protected
    ]
    bars = tuple(
        Bar(
            bar_label(entry, protected),
            entry.loss.accuracy_loss or None,
            entry.loss.accuracy.interval if entry.loss.accuracy_loss else None,
            emphasised=entry.columns[0] in protected,
            blank="none measurable",
        )
        for entry in shown
    )
    left_off = len(influences.entries) - len(shown)
    return BarChart(
        "Influence of each column" + (f" ({left_off} weaker ones left off)" if left_off else ""),
        "The accuracy lost when each column is obscured, greatest first, with 95% intervals.",
        "Accuracy lost",
        "points",
        bars,
    )


def curve_chart(entries: Sequence[Influence]) -> LineChart:
    lines = tuple(
        Line(
            subject(entry),
            LEVELS,
            tuple(point.value or 0 for point in entry.curve),
            tuple(point.interval or (0, 1) for point in entry.curve),
        )
        for entry in entries
    )
    return LineChart(
        "Accuracy as a column is obscured",
        f"The model's accuracy as {listing(map(subject, entries), 'or')} is obscured by degrees, "
        "with 95% intervals.",
        "How far it is obscured",
        "Accuracy",
        "percent",
        "percent",
        lines,
    )


def influence_table(influences: Influences) -> Table:
    def shown(measure: Measure, established: float, style: Style) -> Number:
        return Number.of(measure, style) if established else Number(None, blank="none measurable")

    rows = tuple(
        Row(
            (
                subject(entry),
                shown(entry.loss.accuracy, entry.loss.accuracy_loss, "points"),
                shown(entry.direct.accuracy, entry.direct.accuracy_loss, "points"),
                shown(entry.loss.brier, entry.loss.brier_loss, "decimal"),
            )
        )
        for entry in influences.entries
    )
    note = (
        "The Brier loss is how much worse the model's chances become (the rise in their mean "
        "squared error). It can see an influence that changes nobody's likeliest decision. "
        "Brackets hold 95% intervals."
    )
    header = ("Column", "Accuracy lost", "If only its own column is erased", "Brier loss")
    return Table("Influence in figures", header, rows, note)
