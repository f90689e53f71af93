"""A file that may be added, what it is likely to be, and what adding it would do. No widgets."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

from fairdesk.engine.audit.editing import with_edits
from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.rule_measures import shares
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.additions import AddedFile, Addition, AppendRows
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import Source, Table, make_table
from fairdesk.engine.table.adding.appending import continued
from fairdesk.engine.table.adding.assembly import assemble, open_added
from fairdesk.engine.table.adding.keys import likely_key
from fairdesk.engine.table.inference.names import names_person_identifier
from fairdesk.jobs.applying import with_guesses, with_likely_columns

Kind = Literal["columns", "rows", "shares"]


@dataclass(frozen=True, eq=False)
class Offer:
    file: AddedFile
    other: Source
    # The analyst's data with this table among its others, and its plan.
    source: Source
    plan: Plan
    # The columns that a key can come from, and those that added rows can continue.
    columns: tuple[str, ...]
    stacked: tuple[str, ...]
    key: tuple[str, str] | None

    @cached_property
    def table(self) -> Table:
        return make_table(self.other, (), Progress())

    @cached_property
    def continuing(self) -> dict[str, str]:
        """The columns of this file that continue one by their name, each with that one."""
        found = continued(self.stacked, self.other, AppendRows(self.file))
        return {cells.name: name for name, cells in found.items() if name in self.stacked}

    def likely_kind(self) -> Kind:
        if 2 * len(self.continuing) > max(len(self.stacked), len(self.other.columns), 2):
            return "rows"
        if self.key is None or not names_person_identifier(self.key[0]):
            with suppress(InputError):
                key = self.key[1] if self.key else self.table.names[0]
                found = shares.background_from(self.table, key, key)
                if found.unit != "counts" and len(found.groups) == len(self.table.names) - 1:
                    return "shares"
        return "columns"


@dataclass(frozen=True, eq=False)
class Trial:
    source: Source
    plan: Plan
    notices: tuple[Notice, ...]


def offer_of(source: Source, plan: Plan, path: Path, reading: Reading, progress: Progress) -> Offer:
    file, other = open_added(path, reading, progress)
    edits = [edit for edit in plan.edits if not (isinstance(edit, Addition) and edit.file == file)]
    whole = assemble(source, edits, progress)
    return Offer(
        file,
        other,
        source.with_other(file, other),
        plan,
        tuple(cells.name for cells in whole.columns),
        tuple(c.name for c in whole.parts[0].columns if c.name != whole.file_column),
        likely_key(whole.columns, other.columns),
    )


def try_addition(offer: Offer, edit: Addition, before: Table, progress: Progress) -> Trial:
    plan = with_edits(offer.plan, edit)
    table = make_table(offer.source, plan.edits, progress)
    if plan.job and not plan.is_complete:
        # The file may bring the very columns that the job could not find.
        plan = with_guesses(table, with_likely_columns(table, plan))
    told = assemble(offer.source, plan.edits, progress).notices
    return Trial(offer.source, plan, tuple(each for each in told if each not in before.notices))
