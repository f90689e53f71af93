"""Which keys of two tables are the same, and which columns are likely to be the key."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairdesk.engine.arrays import Ints
from fairdesk.engine.table.inference import names, spellings
from fairdesk.engine.table.source import Cells, Texts, among, as_mask, distinct, matching

# A key is suggested from this many of a column's values, among so many columns of each table.
_SAMPLED_VALUES, _MOST_TRIED = 1000, 6


def plain_keys(values: Texts) -> Texts:
    """Without case or spaces, and a whole number without leading zeros or ".0"."""
    keys = pc.utf8_lower(pc.utf8_trim_whitespace(values))
    # A regular expression over a million keys would cost more than reading them.
    keys = pc.replace_substring(keys, " ", "")
    cut = pc.ascii_rtrim(keys, "0")
    pointed = pc.ends_with(cut, ".")
    if pc.any(pointed).as_py():
        whole = pc.utf8_slice_codeunits(cut, 0, -1)
        keys = pc.if_else(pc.and_(pointed, pc.ascii_is_decimal(whole)), whole, keys)
    padded = pc.and_(pc.starts_with(keys, "0"), pc.ascii_is_decimal(keys))
    if pc.any(padded).as_py():
        keys = pc.if_else(padded, pc.ascii_lpad(pc.ascii_ltrim(keys, "0"), 1, "0"), keys)
    return keys


def shared_codes(ours: Cells, theirs: Cells) -> tuple[Ints, Ints, int]:
    """A code for each row of either column, equal where the keys are, and how many codes there are.

    Code 0 is a blank, which is nobody's key.
    """
    split = len(ours.values)
    places, keys = distinct(plain_keys(pa.concat_arrays([ours.values, theirs.values])))
    blanks = {"", *(word.replace(" ", "") for word in spellings.NO_VALUE)}
    blanks |= {"na"} if names.names_identifier(ours.name) else set()
    codes = np.where(among(keys, blanks)[places], 0, places + 1)
    own, other, size = codes[:split], codes[split:], len(keys) + 1
    spelled_twice = np.bincount(other, minlength=size) > 1
    spelled_twice[0] = False
    if spelled_twice.any():
        # Where both tables tell "007" from "7", those are two people.
        doubtful = np.flatnonzero(spelled_twice[other])
        found = pc.index_in(theirs.values.take(doubtful), ours.values).fill_null(-1).to_numpy()
        alike = np.bincount(other[doubtful[found < 0]], minlength=size) > 0
        apart = ~alike[other[doubtful]]
        other[doubtful[apart]] = own[found[apart]] = size + np.arange(apart.sum())
        size += int(apart.sum())
    return own[ours.codes], other[theirs.codes], size


def likely_key(ours: Sequence[Cells], theirs: Sequence[Cells]) -> tuple[str, str] | None:
    """The pair of columns whose values best find one row of the second table each."""
    own_names = {names.words_of(cells.name) for cells in ours}
    their_names = {names.words_of(cells.name) for cells in theirs}
    samples = {
        cells: plain_keys(cells.values[:: len(cells.values) // _SAMPLED_VALUES + 1])
        for cells in _candidates(ours, their_names)
    }
    scores = {}
    for other in _candidates(theirs, own_names):
        keys = plain_keys(other.values)
        for own, sample in samples.items():
            found = keys.filter(as_mask(pc.is_in(keys, sample)) & as_mask(pc.not_equal(keys, "")))
            share = len(pc.unique(found)) / len(sample)
            same_name = names.words_of(own.name) == names.words_of(other.name)
            identifiers = names.names_identifier(own.name) and names.names_identifier(other.name)
            # Any two columns of small numbers share values, so those need their names too.
            if not (same_name or identifiers) and matching(found[:100], "^[0-9.]{1,4}$").all():
                continue
            unique = len(other.values) / len(other.codes)
            numbering = names.names_row_number(own.name) and not identifiers
            if share > 0 and (unique > 0.5 or (same_name and identifiers)) and not numbering:
                scores[own.name, other.name] = share * unique * (1 + 2 * same_name + identifiers)
    return max(scores, key=lambda pair: scores[pair], default=None)


def _candidates(columns: Sequence[Cells], other_names: set[str]) -> list[Cells]:
    def promise(cells: Cells) -> tuple[int, int]:
        named = names.names_identifier(cells.name) + (names.words_of(cells.name) in other_names)
        return named, len(cells.values)

    by_values = sorted(columns, key=lambda cells: len(cells.values), reverse=True)
    by_name = sorted(columns, key=promise, reverse=True)
    return list(dict.fromkeys([*by_name[:_MOST_TRIED], *by_values[:2]]))
