"""Encodes a column of categories, with one label for each value however it was typed."""

import re
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from fairdesk.engine.arrays import Ints, Mask, rows_by
from fairdesk.engine.table.inference.names import names_place
from fairdesk.engine.table.inference.spellings import NO, SYNONYMS, YES
from fairdesk.engine.table.model import NUMERIC_LABEL, Column
from fairdesk.engine.table.packed import Packed
from fairdesk.engine.table.source import Cells, Texts, distinct, matching

_LABELS_AT_A_TIME = 100_000


def encode_categories(cells: Cells, spelled: Texts, keys: Texts, missing: Mask) -> Column:
    """Values with the same key are one category, labelled with its most common spelling."""
    groups, names = distinct(keys)
    given = np.flatnonzero(~missing)
    if len(names) < len(keys):
        places, spellings = distinct(spelled)
        rows = np.bincount(places, rows_by(cells.codes, len(keys)))[places]
        ranks = pa.table(
            {
                "rows": -rows[given],
                "shouting": pc.utf8_is_upper(spelled).take(given),
                "length": pc.utf8_length(spelled).take(given),
                "text": spellings.take(places[given]),
            }
        )
        ranked = given[_sorted(ranks)]
        given = ranked[np.unique(groups[ranked], return_index=True)[1]]
    labels = spelled.take(given)
    order = _category_order(labels)
    code_of_group = np.full(len(names), len(given), dtype=np.int32)
    code_of_group[groups[given[order]]] = np.arange(len(given))
    recode = np.where(missing, len(given), code_of_group[groups]).astype(np.int32)
    return Column(cells.name, Packed(cells.codes, recode), labels=_as_tuple(labels.take(order)))


def _sorted(keys: pa.Table) -> Ints:
    order = pc.sort_indices(keys, [(name, "ascending") for name in keys.column_names])
    return order.to_numpy().astype(np.int64)


def _category_order(labels: Texts) -> Ints:
    """The order of `category_order`, without holding the GIL."""
    numeric = matching(labels, f"^{NUMERIC_LABEL}$")
    if not numeric.any():
        return _sorted(pa.table({"text": labels}))
    sizes = np.full(len(labels), np.inf)
    sizes[numeric] = labels.filter(numeric).cast(pa.float64()).to_numpy()
    return _sorted(pa.table({"size": sizes, "text": labels}))


def _as_tuple(labels: Texts) -> tuple[str, ...]:
    starts = range(0, len(labels), _LABELS_AT_A_TIME)
    return tuple(chain.from_iterable(labels[s : s + _LABELS_AT_A_TIME].to_pylist() for s in starts))


def na_is_a_code(name: str, others: list[str]) -> bool:
    """Whether NA could well be Namibia or North America here."""
    codes = [other for other in others if re.fullmatch("[A-Z]{2,5}", other)]
    plain = any(other.casefold() in YES for other in codes)
    return names_place(name) or (2 * len(codes) > len(others) and not plain)


def na_is_missing(others: list[str]) -> bool:
    """Whether the other values leave no room for a category called NA."""
    folded = {other.casefold() for other in others}
    return len(folded) <= 2 or folded <= YES.union(NO, *SYNONYMS)
