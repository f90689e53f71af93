"""Gives one column of text its type, under the analyst's corrections."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow.compute as pc

from fairdesk.engine.arrays import Floats, Mask
from fairdesk.engine.conditions import spell_number
from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.edits import Correction, DateOrder, DecimalMark
from fairdesk.engine.plan.questions import Question
from fairdesk.engine.table.inference import amounts, categories, doubts, names, sentinels, spellings
from fairdesk.engine.table.inference.corrections import MOST_LISTED, Corrected
from fairdesk.engine.table.inference.dates import FIRST_OLD_YEAR, from_serials, parse_dates
from fairdesk.engine.table.inference.identifiers import reason_to_set_aside, repeat_notices
from fairdesk.engine.table.inference.numbers import Numbers, parse_numbers
from fairdesk.engine.table.model import Column, Kind
from fairdesk.engine.table.packed import Packed
from fairdesk.engine.table.source import Cells, Texts, among, as_mask, distinct, texts
from fairdesk.engine.wording import quoted

# Up to this many different numbers beside some text can pass for categories.
MOST_CODES = 20


@dataclass(frozen=True)
class Habits:
    """How the rest of the file is written, which settles what one column leaves open."""

    comma_separated: bool = False
    mark: DecimalMark | None = None
    order: DateOrder | None = None


@dataclass(eq=False)
class Inferred:
    column: Column
    notices: list[Notice] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    # What the column shows of the file's habits, and whether it needs to know them.
    marks: frozenset[DecimalMark] = frozenset()
    orders: frozenset[DateOrder] = frozenset()
    unsure: bool = False


def infer(cells: Cells, corrections: Sequence[Correction], habits: Habits) -> Inferred:
    inference = _Inference(cells, corrections, habits)
    found = inference.found
    column = inference.run()
    if inference.scales and column.kind != "number":
        raise InputError(f'"{column.name}" is not read as numbers, so it cannot be multiplied.')
    found.column = column.changed(set_aside=reason_to_set_aside(column))
    found.notices += repeat_notices(found.column)
    if found.column.set_aside:
        found.questions = [question for question in found.questions if question.blocks]
    return found


class _Inference(Corrected):
    """Works on the column's distinct values, never on its rows."""

    def __init__(self, cells: Cells, corrections: Sequence[Correction], habits: Habits) -> None:
        super().__init__(cells, corrections)
        self.cells, self.habits = cells, habits
        self.found = Inferred(Column(cells.name, cells.codes))
        if names.names_age(self.name):
            self._drop_impossible_ages()
        self.folded = pc.utf8_lower(self.values)
        self.as_typed = among(self.values, self.kept - {""})
        self.missing = self._spelled_as(spellings.NO_VALUE)

    def _drop_impossible_ages(self) -> None:
        given = self.values.filter(~among(pc.utf8_lower(self.values), spellings.NO_NUMBER))
        found = sentinels.impossible_ages(parse_numbers(given, self.mark).values)
        if codes := [code for code in map(spell_number, found) if code not in self.kept]:
            self._respell(codes, "")
            self.found.questions.append(sentinels.age_question(self.name, codes))

    def _spelled_as(self, words: frozenset[str]) -> Mask:
        return among(self.folded, words) & ~self.as_typed

    def _listed(self, which: Mask) -> list[str]:
        found = pc.unique(self.values.filter(which))
        return list(found.take(pc.sort_indices(found)[:MOST_LISTED]).to_pylist())

    def _note(self, fact: str, verbatim: str = "") -> None:
        self.found.notices.append(Notice(self.name, fact, verbatim=verbatim))

    def run(self) -> Column:
        if self.kind == "category" or (self.kind is None and self.cells.declared == "category"):
            return self._categories()
        numbers = parse_numbers(self.values, self.mark)
        column = self._dates(numbers.values) if self.kind != "number" else None
        if column is None and self.kind != "date":
            column = self._numbers(numbers)
        if column is None and self.kind and not self.missing.all():
            some = quoted(self._listed(~self.missing)[:3])
            raise InputError(f'"{self.name}" cannot be read as {self.kind}s: it holds {some}.')
        return column or self._categories()

    def _ordered(self, kind: Kind, values: Floats) -> Column | None:
        """The column, if few enough of its values are something else."""
        read = ~np.isnan(values)
        blank = self._spelled_as(spellings.NO_NUMBER)
        strays = ~read & ~blank
        levels, places = np.unique(values, return_inverse=True)
        levels = levels[~np.isnan(levels)]
        if not len(levels) or (self.kind is None and len(levels) <= 2):
            return None
        if strays.any() and self.kind is None:
            count = len(pc.unique(self.folded.filter(strays)))
            if count > max(len(levels) / 5, 1) or len(levels) < 5 or self.as_typed[strays].all():
                return None
            blocks = len(levels) > MOST_CODES
            question = doubts.stray_question(self.name, kind, self._listed(strays), blocks)
            self.found.questions.append(question)
            if not blocks:
                return None
            self._note_missing(blank)
        else:
            self._note_missing(~read)
        codes = Packed(self.cells.codes, places.astype(np.int32))
        return Column(self.name, codes, kind, numbers=levels)

    def _note_missing(self, missing: Mask) -> None:
        # The usual ways of writing a blank are no news, and a DataFrame would not show them.
        if words := self._listed(missing & ~among(self.folded, ("", "nan", "na"))):
            text = f'In "{self.name}", cells with {quoted(words)} are read as missing.'
            if (missing & ~among(self.folded, spellings.NO_NUMBER)).any():
                self._note(f'In "{self.name}", cells that do not fit are read as missing.', text)
            else:
                self._note(text)

    def _numbers(self, numbers: Numbers) -> Column | None:
        if self.kind is None and (numbers.coded or names.names_postcode(self.name)):
            if numbers.coded and not np.isnan(numbers.values[~self.missing]).all():
                self.missing |= self._spelled_as(spellings.NO_FIGURE) & self._only_figures(numbers)
            return None
        borrowed = bool(numbers.unsure and self.habits.mark)
        if borrowed:
            example, numbers = numbers.unsure, parse_numbers(self.values, self.habits.mark)
        numbers = replace(numbers, values=amounts.rescaled(numbers.values, self.scales))
        column = self._ordered("number", numbers.values)
        if column is None:
            return self._two_codes(numbers) if self.kind is None else None
        self.found.marks, self.found.unsure = numbers.marks, bool(numbers.unsure)
        if borrowed and (self.habits.mark == "comma" or "," in example):
            how = f"with the {self.habits.mark} as the decimal mark, as in the file's other columns"
            self._note(
                f'"{self.name}" is read {how}.', f'In "{self.name}", {example} is read {how}.'
            )
        if numbers.unsure:
            # Those who write decimal commas do not also separate cells with commas.
            blocks = not self.habits.comma_separated or (numbers.mixed and "." in numbers.unsure)
            self.found.questions.append(doubts.decimal_question(self.name, numbers.unsure, blocks))
        if len(numbers.units) > 1 and self.kind is None:
            self.found.questions.append(doubts.units_question(self.name, numbers.units))
        self.found.questions += amounts.amount_questions(column, self.kept, bool(self.scales))
        self.found.questions += sentinels.code_questions(column, self.kept)
        return column

    def _only_figures(self, numbers: Numbers) -> bool:
        return bool((~np.isnan(numbers.values) | self._spelled_as(spellings.NO_FIGURE)).all())

    def _two_codes(self, numbers: Numbers) -> Column | None:
        """One or two numbers are categories, in which 1 and 1.0 are the same."""
        read = ~np.isnan(numbers.values)
        if not read.any() or not self._only_figures(numbers) or read.sum() > MOST_LISTED:
            return None
        self.missing = ~read
        return self._categories(texts(map(spell_number, numbers.values)))

    def _dates(self, numbers: Floats) -> Column | None:
        figures = numbers[~np.isnan(numbers)]
        expected = self.kind == "date" or names.names_date(self.name)
        if 2 * len(figures) > np.count_nonzero(~self.missing):
            # Plain numbers are dates only where the name or the analyst says so.
            serials = figures.min() > 3000 and figures.max() < 80_000
            if expected and serials:
                column = self._ordered("date", from_serials(numbers))
                if column:
                    self._note(f'"{self.name}" is read as dates, counted in days as Excel does.')
                return column
            if not (figures.min() > 19e6 and figures.max() < 21e6):
                return None
            if not expected and np.isnan(parse_dates(self.values).values[numbers > 0]).any():
                return None
        dates = parse_dates(self.values, self.order)
        self.found.unsure = bool(dates.unsure)
        borrowed = bool(dates.unsure and self.habits.order)
        if borrowed:
            dates = parse_dates(self.values, self.habits.order)
        column = self._ordered("date", dates.values)
        if column is None:
            return None
        self.found.orders = dates.orders
        if dates.unsure:
            self.found.questions.append(doubts.date_question(self.name, dates.unsure))
        if borrowed:
            self._note(f'"{self.name}" is read {self.habits.order}, like the other dates.')
        if dates.short_years:
            span = f"{1900 + FIRST_OLD_YEAR} to {1999 + FIRST_OLD_YEAR}"
            self._note(f'In "{self.name}", a year of two digits is taken to be from {span}.')
        return column

    def _categories(self, keys: Texts | None = None) -> Column:
        self._weigh_na()
        self._note_missing(self.missing)
        if keys is None:
            keys = pc.if_else(
                self.as_typed, pc.utf8_replace_slice(self.values, 0, 0, " "), self.folded
            )
        column = categories.encode_categories(self.cells, self.values, keys, self.missing)
        self._note_spellings(keys)
        self.found.questions += doubts.merge_questions(column, self.kept)
        self.found.questions += sentinels.code_questions(column, self.kept)
        if doubts.is_flag(column) and "" not in self.kept:
            self.found.questions.append(doubts.blank_question(column))
        if "Total" in column.labels[:MOST_LISTED]:
            message = (
                f'"{self.name}" has the value "Total". If those rows add up other rows, people '
                "are counted twice."
            )
            advice = "Filter them out."
            self.found.notices.append(Notice(self.name, message, warning=True, advice=advice))
        return column

    def _weigh_na(self) -> None:
        """NA is how R writes missing, and also a country and a region."""
        na = among(self.values, ["NA"]) & ~self.as_typed & ~self.missing
        if not na.any():
            return
        others = self._listed(~na & ~self.missing)
        if categories.na_is_a_code(self.name, others):
            return
        answers = (
            doubts.missing_answer(self.name, ["NA"]),
            doubts.keep_answer("Keep as a value", self.name, ["NA"]),
        )
        if categories.na_is_missing(others):
            self.missing |= na
            text = f'In "{self.name}", "NA" was read as missing.'
            self.found.questions.append(Question(self.name, text, answers))
        else:
            text = f'In "{self.name}", "NA" may stand for missing. It was kept as a value.'
            self.found.questions.append(Question(self.name, text, answers, warning=True))

    def _note_spellings(self, keys: Texts) -> None:
        """Say which values were typed in more than one way."""
        given = ~self.missing & ~self.edited
        groups, found = distinct(keys.filter(given))
        if len(found) == len(groups):
            return
        raw = self.cells.values.filter(given)
        # A space after each separator is a habit of the file, not a spelling.
        if as_mask(pc.starts_with(raw, " ")).any() and len(
            pc.unique(pc.utf8_ltrim(raw, " "))
        ) == len(found):
            return
        several = np.bincount(groups) > 1
        first = pc.index(found, pc.min(found.filter(several))).as_py()
        message = f'In "{self.name}", {quoted(sorted(raw.filter(groups == first).to_pylist()))}'
        message += " are read as one value."
        if several.sum() > 1:
            message += f" In all, {several.sum():,} values were typed in more than one way."
        self._note(f'In "{self.name}", values that differ in case or spaces count as one.', message)
