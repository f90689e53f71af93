"""The sampling design: which rows belong together, and how much each weighs."""

from collections.abc import Iterator

import numpy as np

from fairdesk.engine.arrays import Floats, Ints, Mask
from fairdesk.engine.errors import InputError
from fairdesk.engine.notices import Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.stats.estimate import MANY_CLUSTERS
from fairdesk.engine.stats.sample import Sample
from fairdesk.engine.table.inference.identifiers import repeating_person
from fairdesk.engine.table.model import Column, Table

# The lightest weight would vanish in a sum with the heaviest.
WIDEST_WEIGHTS = 1e12


def default_cluster(table: Table, plan: Plan) -> str | None:
    """A person's identifier that repeats. Of several, the one that joins most rows."""
    free = (column for column in table.columns if plan.role(column.name) in (None, "ignored"))
    found = [column for column in free if repeating_person(column)]
    return min(found, key=lambda each: (each.missing_code, each.name)).name if found else None


def cluster_column(table: Table, plan: Plan, used: Mask) -> Column | None:
    """On the rows used. None where no two of them go together."""
    name = default_cluster(table, plan) if plan.cluster is None else plan.cluster
    if not name:
        return None
    column = table.column(name).take(used)
    if not plan.cluster and (column.missing_code < 2 or not _repeats(column)):
        return None
    if column.missing_code < 2:
        holds = f'only one value ("{column.text(0)}")' if column.missing_code else "only blanks"
        raise InputError(
            f'The cluster column "{name}" has {holds}. Chance can be judged only across several '
            "clusters. Choose the column that says which rows are the same person or unit."
        )
    return column if _repeats(column) or plan.count else None


def cluster_codes(column: Column) -> Ints:
    """A row with a blank is a cluster of its own."""
    blank = column.missing
    return np.where(blank, column.missing_code + np.cumsum(blank) - 1, column.codes)


def weights_in(column: Column) -> Floats:
    """Each row's survey weight, with 0 for missing."""
    try:
        levels = column.numbers if column.ordered else np.array(column.labels, dtype=float)
    except ValueError:
        levels = np.array([np.nan])
    if column.kind == "date" or not np.isfinite(levels).all():
        raise InputError(f'The weight column "{column.name}" does not hold numbers.')
    if not len(levels):
        raise InputError(f'The weight column "{column.name}" is blank in every row.')
    if (levels < 0).any():
        raise InputError(
            f'The weight column "{column.name}" holds {column.text(int(levels.argmin()))}. A '
            "weight says how much of the population a row stands for, so it cannot be negative."
        )
    if levels.max() > WIDEST_WEIGHTS * levels[levels > 0].min(initial=np.inf):
        raise InputError(
            f'The weight column "{column.name}" runs up to {column.text(int(levels.argmax()))}, '
            "beside which its smallest weights are nothing. Check it for a mistyped cell."
        )
    return np.append(levels, 0)[column.codes]


def design_notices(plan: Plan, sample: Sample, cluster: Column | None) -> Iterator[Notice]:
    if plan.weight:
        fact = (
            f'Rates, averages and gaps are weighted by "{plan.weight}". Counts are of the rows in '
            "the file, and the weights add nothing to the amount of evidence."
        )
        yield Notice(plan.weight, fact)
    if cluster is None:
        if plan.cluster:
            fact = f'No two rows share a value of "{plan.cluster}", so each counts by itself.'
            yield Notice(plan.cluster, fact)
        return
    name = cluster.name
    fact = (
        f'The {sample.size:,} records have {sample.units:,} different values of "{name}". Records '
        "that share one are not treated as separate evidence."
    )
    if plan.cluster:
        yield Notice(name, fact)
    else:
        advice = 'If they are different people, say so in Set-up, or pass --cluster "".'
        yield Notice(name, f'The identifier "{name}" repeats. {fact}', advice=advice)
    if blank := int(cluster.missing.sum()):
        rows = "1 row" if blank == 1 else f"{blank:,} rows"
        fact = f'The cluster column "{name}" is blank in {rows}. Each such row counts by itself.'
        yield Notice(name, fact, warning=True)
    if sample.units < MANY_CLUSTERS:
        fact = f'With so few values of "{name}", only a large gap can be told from chance.'
        yield Notice(name, fact)


def _repeats(column: Column) -> bool:
    return int(np.count_nonzero(~column.missing)) > column.missing_code
