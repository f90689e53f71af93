"""Finds each row's match in a second table, and brings that table's columns over."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairdesk.engine.arrays import Ints, Mask, combine
from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan.additions import REPEATS, JoinColumns
from fairdesk.engine.plan.questions import Answer, Question, Unanswered, option
from fairdesk.engine.table.adding.keys import shared_codes
from fairdesk.engine.table.source import Cells, Source, as_mask, texts


@dataclass(frozen=True, eq=False)
class Joined:
    # The second table's columns, less its key, with a cell for each row of the first.
    columns: tuple[Cells, ...]
    # Whether each row found a match.
    matched: Mask
    notices: tuple[Notice, ...]


def cells_named(columns: Sequence[Cells], name: str, file: str) -> Cells:
    known = {cells.name: cells for cells in columns}
    if name not in known:
        raise InputError(f'{file} has no column "{name}" to match by. {suggestion(name, known)}')
    return known[name]


def join(ours: Sequence[Cells], other: Source, edit: JoinColumns) -> Joined:
    file = edit.file.name
    pairs = [
        (cells_named(ours, own, "The first table"), cells_named(other.columns, theirs, file))
        for own, theirs in edit.on
    ]
    brought = [cells for cells in other.columns if cells.name not in dict(edit.on).values()]
    if not brought:
        raise InputError(f"{file} has no column to add besides {edit.key_text}.")
    own, theirs, size = _keys(pairs)
    wanted = np.zeros(size, dtype=bool)
    wanted[own] = True
    wanted[0] = False
    used = np.flatnonzero(wanted[theirs])
    if not len(used):
        raise InputError(
            f"No row finds a match in {file} by {edit.key_text}. Choose columns that hold the "
            "same values in both tables."
        )
    row_of = np.full(size, -1)
    ordered = used if edit.repeats == "last" else used[::-1]
    row_of[theirs[ordered]] = ordered
    rows = row_of[own]
    matched = rows >= 0
    notices = [_count_notice(edit, matched, len(theirs) - len(used))]
    notices += _spelling_notices(file, pairs, rows)

    # The rows that lost to another of the same key, and the one that each lost to.
    spare = used[row_of[theirs[used]] != used]
    chosen = row_of[theirs[spare]]
    disputed = [chosen[cells.codes[spare] != cells.codes[chosen]] for cells in brought]
    if len(spare):
        notices.append(_repeat_notice(edit, pairs[0][1], chosen, np.concatenate(disputed)))
    columns = []
    for cells, doubtful in zip(brought, disputed, strict=True):
        values, blank = _with_blank(cells)
        codes = np.append(cells.codes, blank).astype(np.int32)
        if edit.repeats == "blank":
            codes[doubtful] = blank
        columns.append(replace(cells, codes=codes, values=values).take(rows))
    return Joined(tuple(columns), matched, tuple(notices))


def _keys(pairs: Sequence[tuple[Cells, Cells]]) -> tuple[Ints, Ints, int]:
    coded = [shared_codes(*pair) for pair in pairs]
    if len(coded) == 1:
        return coded[0]
    parts = [(np.concatenate([own, theirs]), size) for own, theirs, size in coded]
    keys, size = combine(parts, len(parts[0][0]))
    keys = np.where(np.all([codes > 0 for codes, _ in parts], axis=0), keys + 1, 0)
    split = len(coded[0][0])
    return keys[:split], keys[split:], size + 1


def _with_blank(cells: Cells) -> tuple[pa.LargeStringArray, int]:
    place = int(pc.index(cells.values, "").as_py())
    if place >= 0:
        return cells.values, place
    return pa.concat_arrays([cells.values, texts([""])]), len(cells.values)


def _count_notice(edit: JoinColumns, matched: Mask, unused: int) -> Notice:
    found, lost = int(matched.sum()), int((~matched).sum())
    fact = f"{found:,} of {len(matched):,} rows found a match in {edit.file.name}"
    fact += f" by {edit.key_text}."
    if lost:
        rest = "The other row stays" if lost == 1 else f"The other {lost:,} stay"
        fact += f" {rest}, blank in the added columns. A blank group counts as Unknown."
    if unused:
        rest = "One row" if unused == 1 else f"{unused:,} rows"
        fact += f" {rest} of that file matched nothing and {'is' if unused == 1 else 'are'} unused."
    return Notice(None, fact, warning=10 * lost > len(matched))


def _spelling_notices(file: str, pairs: Sequence[tuple[Cells, Cells]], rows: Ints) -> list[Notice]:
    notices, matched = [], np.flatnonzero(rows >= 0)
    for own, theirs in pairs:
        left = own.values.take(own.codes[matched])
        differ = matched[
            as_mask(pc.not_equal(left, theirs.values.take(theirs.codes[rows[matched]])))
        ]
        if len(differ):
            fact = (
                f'In {len(differ):,} of the rows, "{own.name}" matched {file} only after setting '
                'aside case, spaces, leading zeros or a final ".0".'
            )
            example = f'"{own.text(differ[0])}" matched "{theirs.text(rows[differ[0]])}"'
            notices.append(Notice(None, fact, verbatim=f"{fact} For example, {example}."))
    return notices


def _repeat_notice(edit: JoinColumns, key: Cells, repeated: Ints, disputed: Ints) -> Notice:
    """Raises `Unanswered` where the rows disagree and the edit does not say what to do."""
    count = len(np.unique(disputed if len(disputed) else repeated))
    keys = (
        f'one value of "{key.name}" is' if count == 1 else f'{count:,} values of "{key.name}" are'
    )
    fact = f"In {edit.file.name}, {keys} in several rows"
    if not len(disputed):
        return Notice(None, f"{fact} that say the same. No row was added.")
    if edit.repeats is None:
        answers = tuple(
            Answer(label, option("repeated-keys", choice), (replace(edit, repeats=choice),))
            for choice, label in REPEATS.items()
        )
        text = f'{fact} that disagree, such as "{key.text(disputed[0])}". Which should count?'
        raise Unanswered(Question(None, text, answers, True, discreet=f"{fact} that disagree."))
    done = "Those cells are left blank" if edit.repeats == "blank" else f"The {edit.repeats} counts"
    return Notice(None, f"{fact} that disagree. {done}.", warning=True)


def filled_in(ours: Cells, theirs: Cells) -> Cells | None:
    """One column from two of the same name, unless some row has a different value in each."""
    own_blank, their_blank = ours.blank_values()[ours.codes], theirs.blank_values()[theirs.codes]
    both = ~own_blank & ~their_blank
    same = pc.equal(ours.values.take(ours.codes[both]), theirs.values.take(theirs.codes[both]))
    if not as_mask(same).all():
        return None
    codes = np.where(own_blank, theirs.codes.astype(np.int64) + len(ours.values), ours.codes)
    merged = Cells.of(ours.name, codes, pa.concat_arrays([ours.values, theirs.values]))
    return replace(ours, codes=merged.codes, values=merged.values)
