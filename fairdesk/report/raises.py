"""A pay plan as a workbook: everyone audited, so that the raised pay can be audited again."""

import io
from pathlib import Path

import numpy as np
import xlsxwriter

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.pay import EXPECTED_PAY, PAY_PLANS
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.engine.table.model import Column
from fairdesk.report.lettering import printable
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections.pay.plans import TITLES, terms
from fairdesk.report.writers.excel import Writer
from fairdesk.saving import check_writable, save_bytes

MOST_ROWS = 1_048_575
Values = list[float | str]


def check_raises_path(path: Path) -> None:
    if path.suffix.lower() != ".xlsx":
        raise InputError(f"Cannot write {path}: the list of raises must end in .xlsx.")
    check_writable(path)


def save_raises(result: Result, path: Path, progress: Progress) -> str:
    """Returns what to tell the analyst."""
    plans = result.get(PAY_PLANS)
    if plans is None or not plans.plans:
        raise InputError(f"Cannot write {path}: there is no pay plan.")
    if len(result[EXPECTED_PAY].rows) > MOST_ROWS:
        raise InputError(f"Cannot write {path}: Excel has too few rows. The JSON has the raises.")
    title, stream = TITLES[plans.listed.name], io.BytesIO()
    about, money = _columns(result)
    with xlsxwriter.Workbook(stream, {"in_memory": True}) as book:
        sheet, writer = book.add_worksheet("Raises"), Writer(book)
        for place, (heading, values) in enumerate((*about, *money)):
            progress.step(place / (len(about) + len(money)))
            look = book.add_format({"num_format": "#,##0.00"}) if place >= len(about) else None
            sheet.set_column(place, place, min(max(len(heading) + 4, 14), 30))
            writer.text(sheet, 0, place, heading, bold=True, bottom=1)
            for line, value in enumerate(values, 1):
                if isinstance(value, str):
                    writer.text(sheet, line, place, value)
                else:
                    sheet.write_number(line, place, value, look)
        sheet.freeze_panes(1, 1)
        sheet.autofilter(0, 0, len(about[0][1]), len(about) + len(money) - 1)
        writer.say(f"Plan: {title}", bold=True)
        writer.say(terms(plans, result))
        writer.say(printable(f'Pay is "{result.study.outcome.name}". Cost is at actual hours.'))
    save_bytes(path, stream.getvalue())
    return f"Saved {path.name}, with the plan “{title}”. It holds each person's pay."


def _columns(result: Result) -> tuple[list[tuple[str, Values]], list[tuple[str, Values]]]:
    """Those about the person and those of money, the largest raises first."""
    found, plans, study = result[EXPECTED_PAY], result[PAY_PLANS], result.study
    words, raises = Vocabulary.of(result), np.zeros(len(found.rows))
    raises[np.searchsorted(found.rows, plans.listed.rows)] = plans.listed.amounts
    order = np.argsort(-raises, kind="stable")
    rows, reasons = found.rows[order].tolist(), dict(result.plan.not_raised)

    def cells(column: Column) -> Values:
        levels = [
            float(column.numbers[code]) if column.kind == "number" else column.text(code)
            for code in range(column.missing_code)
        ]
        levels.append("")
        return [levels[code] for code in column.codes[rows].tolist()]

    names = (*study.protected, *found.effects, *filter(None, [result.plan.count]))
    about: list[tuple[str, Values]] = [
        ("Person", [words.individual(row) for row in rows]),
        *((words.column(name), cells(study.table.column(name))) for name in names),
    ]
    amounts = {
        "Expected pay": found.expected,
        "Pay before": found.pay,
        "Raise": raises,
        "Pay after": found.pay + raises,
        "Cost": raises * plans.shares * study.table_counts()[found.rows],
    }
    money: list[tuple[str, Values]] = [(n, x[order].round(2).tolist()) for n, x in amounts.items()]
    if reasons:
        money.append(("Left out because", [reasons.get(row + 1, "") for row in rows]))
    return about, money
