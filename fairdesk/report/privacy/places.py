"""Leaves officers and precincts unnamed: a report that ranks them accuses somebody."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fairdesk.engine.methods.breakdown import BREAKDOWN
from fairdesk.engine.result import Result
from fairdesk.engine.study.guesses.topics import topic_of_name
from fairdesk.engine.study.slices import BLANK
from fairdesk.engine.table.inference.names import words_of
from fairdesk.jobs import job_named
from fairdesk.report.blocks import BarChart, Block, Table
from fairdesk.report.messages import Vocabulary
from fairdesk.report.messages.text import Name, renamed
from fairdesk.report.privacy.pieces import with_texts


def accused_columns(result: Result) -> tuple[str, ...]:
    """Those whose values a report names only on request."""
    job, plan, found = job_named(result.plan.job), result.plan, result.get(BREAKDOWN)
    if not job.staff_names:
        return ()
    staff = (
        name
        for name in result.study.table.names
        if re.search(rf"\b({job.staff_names})\b", words_of(name))
        if not topic_of_name(name) and name not in (plan.decision, *plan.protected)
    )
    ranked = (
        each.column
        for each in (found.entries if found and job.hides_places else ())
        if each.kind == "values" and each.column not in plan.protected
    )
    return tuple(dict.fromkeys([*staff, *ranked]))


class Aliases:
    """Each gets a letter where the report first mentions it, and keeps it throughout."""

    def __init__(self, result: Result) -> None:
        self._words, self._where = Vocabulary.of(result), result.plan.where
        self._columns = () if result.plan.reporting.name_places else accused_columns(result)
        self._given: dict[str, dict[str, str]] = {column: {} for column in self._columns}

    def applied(self, blocks: Sequence[Block]) -> Sequence[Block]:
        return [self._block(each) for each in blocks] if self._columns else blocks

    def _block(self, block: Block) -> Block:
        block = with_texts(block, self._text)
        if isinstance(block, Table):
            return replace(block, rows=with_texts(block.rows, self._text))
        if isinstance(block, BarChart):
            return replace(block, bars=with_texts(block.bars, self._text))
        return block

    def _text(self, text: str) -> str:
        return renamed(text, self._name)

    def _name(self, name: Name) -> Name:
        text = str(name)
        for column in self._columns:
            values = [value for own, value in name.pairs if own == column and value != BLANK]
            if len(name.pairs) == 1 and values == [text]:
                return Name(self._alias(column, text), "word", name.pairs)
            # In conditions, the values follow their column's name. A filter has no pairs.
            called = (text.find(each) + len(each) for each in self._called(column) if each in text)
            start = min(called, default=0)
            for value in dict.fromkeys([*values, *(self._filtered(column) if start else ())]):
                whole = re.compile(rf"(?<!\w){re.escape(value)}(?!\w)")
                if found := whole.search(text, start):
                    text = text[: found.start()] + self._alias(column, value) + text[found.end() :]
        return name if text == name else Name(text, name.kind, name.pairs)

    def _called(self, column: str) -> tuple[str, str]:
        return column, self._words.column(column)

    def _filtered(self, column: str) -> list[str]:
        own = self._words.where(each for each in self._where if each.column == column)
        return [value for _, value in own.pairs]

    def _alias(self, column: str, value: str) -> str:
        given = self._given[column]
        called = words_of(self._words.column(column))
        called = re.sub(r" (id|name|number|code)$", "", called)
        return given.setdefault(value, f"unnamed {called} {_letters(len(given))}")


def _letters(place: int) -> str:
    """A to Z, then AA: digits could be taken for a badge or a precinct's number."""
    return (_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)
