"""Find discrimination in a table of decisions about people. docs/python.md says what is public."""

import importlib
from typing import TYPE_CHECKING

from fairdesk.engine.errors import InputError
from fairdesk.version import __version__

if TYPE_CHECKING:
    from fairdesk.api import Choices, audit
    from fairdesk.engine.conditions import Condition
    from fairdesk.engine.plan.additions import AddedFile, AppendRows, JoinColumns
    from fairdesk.engine.plan.background import Background
    from fairdesk.engine.plan.benchmark import Benchmark
    from fairdesk.engine.plan.edits import (
        Bin,
        Combine,
        Compute,
        DatePart,
        Edit,
        FillBlanks,
        FurthestStep,
        KeepValues,
        LabelCodes,
        MarkMissing,
        MergeValues,
        PayFromRate,
        RaceAndEthnicity,
        RenameColumn,
        ScaleBelow,
        SetDateOrder,
        SetDecimal,
        SetType,
        StackCounts,
    )
    from fairdesk.engine.plan.reading import Reading
    from fairdesk.engine.plan.reporting import Reporting
    from fairdesk.engine.progress import Progress
    from fairdesk.engine.result import Result
    from fairdesk.report.export import export_report

__all__ = [
    "AddedFile",
    "AppendRows",
    "Background",
    "Benchmark",
    "Bin",
    "Choices",
    "Combine",
    "Compute",
    "Condition",
    "DatePart",
    "Edit",
    "FillBlanks",
    "FurthestStep",
    "InputError",
    "JoinColumns",
    "KeepValues",
    "LabelCodes",
    "MarkMissing",
    "MergeValues",
    "PayFromRate",
    "Progress",
    "RaceAndEthnicity",
    "Reading",
    "RenameColumn",
    "Reporting",
    "Result",
    "ScaleBelow",
    "SetDateOrder",
    "SetDecimal",
    "SetType",
    "StackCounts",
    "__version__",
    "audit",
    "export_report",
]

# Every other public name is an edit.
_HOMES = {
    "audit": "api",
    "Choices": "api",
    "export_report": "report.export",
    **dict.fromkeys(["AddedFile", "AppendRows", "JoinColumns"], "engine.plan.additions"),
    "Background": "engine.plan.background",
    "Benchmark": "engine.plan.benchmark",
    "Condition": "engine.conditions",
    "Progress": "engine.progress",
    "Reading": "engine.plan.reading",
    "Reporting": "engine.plan.reporting",
    "Result": "engine.result",
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # The engine takes seconds to import, and the window must not wait for it.
        if name not in __all__:
            raise AttributeError(f"module 'fairdesk' has no attribute {name!r}")
        home = _HOMES.get(name, "engine.plan.edits")
        return getattr(importlib.import_module(f"fairdesk.{home}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
