"""What every legal layout says."""

from collections.abc import Iterator
from typing import Any

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.rates.layout_columns import RACE, SEX
from fairdesk.engine.result import Result
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Stage
from fairdesk.report.blocks import Paragraph
from fairdesk.report.messages import name, say

NO_OPINION = "This is evidence, not a legal opinion."


def lacking(setting: Setting[Any]) -> Paragraph:
    text = say(
        'This layout is incomplete without a choice of "{setting}" (a protected column), which was '
        "not made."
        if setting in (SEX, RACE)
        else 'This layout is incomplete without a choice of "{setting}", which was not made.',
        setting=name(setting.label),
    )
    return Paragraph(text, "warning")


def counts_heads(result: Result) -> Iterator[Paragraph]:
    sample = result.study.sample
    if sample.survey is not None:
        yield Paragraph(
            "A filing counts heads, so these figures ignore the survey weights, and differ from "
            "those elsewhere in this report.",
            "warning",
        )
    if sample.clusters is not None:
        yield Paragraph(
            "Every row is counted here. If a person has several, keep one for each before filing.",
            "warning",
        )


def why_missing(result: Result, stage: Stage[Any]) -> Iterator[Paragraph]:
    """The choice that stopped the stage, if one did."""
    failure = result.failures.get(stage.name)
    if isinstance(failure, InputError):
        yield Paragraph(name(str(failure)), "warning")


def fewest_in_band(women: float, men: float) -> int:
    """Ties are shared between bands, so their people need not be whole."""
    return max(round(min(women, men) or max(women, men)), 1)
