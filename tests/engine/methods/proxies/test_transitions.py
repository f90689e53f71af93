import numpy as np
import pytest

from fairdesk.engine.methods.proxies.transitions import transition_of
from fairdesk.engine.table.model import Column


def random_case(seed, ordered):
    rng = np.random.default_rng(seed)
    rows, levels = rng.integers(8, 60), rng.integers(1, 7)
    groups = np.unique(rng.integers(0, 4, rows), return_inverse=True)[1]
    codes = np.minimum(rng.integers(0, levels, rows) + groups % 2, levels - 1)
    codes[rng.random(rows) < rng.choice([0, 0.3]) * groups] = levels
    column = Column("x", codes, "number", numbers=np.arange(float(levels)))
    column = column.take(np.arange(rows))
    return column if ordered else column.as_categories(), groups, rng.integers(1, 9, rows)


def keep_most(own, pooled):
    moved = np.diag(np.minimum(own, pooled))
    surplus, lack = np.maximum(own - pooled, 0), np.maximum(pooled - own, 0)
    return moved + np.outer(surplus, lack) / max(lack.sum(), 1e-300)


def keep_ranks(own, pooled):
    """The north-west corner rule."""
    moved, own, pooled = np.zeros((len(own), len(own))), own.copy(), pooled.copy()
    for i, j in np.ndindex(moved.shape):
        moved[i, j] = min(own[i], pooled[j])
        own[i] -= moved[i, j]
        pooled[j] -= moved[i, j]
    return moved


def textbook_matrix(column, own, pooled):
    if not column.ordered:
        moved = keep_most(own, pooled)
    else:
        given, due = own[:-1].sum(), pooled[:-1].sum()
        blanks = keep_most(np.array([given, own[-1]]), np.array([due, pooled[-1]]))
        values, targets = own[:-1] / max(given, 1e-300), pooled[:-1] / max(due, 1e-300)
        moved = np.zeros((len(own), len(own)))
        moved[:-1, :-1] = blanks[0, 0] * keep_ranks(values, targets)
        moved[:-1, -1], moved[-1, :-1] = blanks[0, 1] * values, blanks[1, 0] * targets
        moved[-1, -1] = blanks[1, 1]
    return moved / np.maximum(own, 1e-300)[:, None]


def chances(transition, level=1.0):
    single = np.eye(transition.column.size, dtype=bool)
    return np.column_stack([transition.chance(accepted, level) for accepted in single])


@pytest.mark.parametrize("ordered", [True, False])
def test_chances_are_those_of_the_full_transition_matrices(ordered):
    for seed in range(60):
        column, groups, weights = random_case(seed, ordered)
        pooled = np.bincount(column.codes, weights, column.size) / weights.sum()
        found = chances(transition_of(column, groups, weights))
        for group in range(groups.max() + 1):
            rows = groups == group
            own = np.bincount(column.codes[rows], weights[rows], column.size) / weights[rows].sum()
            expected = textbook_matrix(column, own, pooled)[column.codes[rows]]
            assert found[rows] == pytest.approx(expected, abs=1e-9), seed
            assert np.average(found[rows], 0, weights[rows]) == pytest.approx(pooled, abs=1e-9)


@pytest.mark.parametrize("ordered", [True, False])
def test_partial_levels_interpolate_from_the_data_as_it_is(ordered):
    column, groups, weights = random_case(3, ordered)
    transition = transition_of(column, groups, weights)
    unchanged = np.eye(column.size)[column.codes]
    assert chances(transition, 0) == pytest.approx(unchanged)
    assert chances(transition, 0.3) == pytest.approx(0.7 * unchanged + 0.3 * chances(transition))


@pytest.mark.parametrize("ordered", [True, False])
def test_a_column_obscured_by_its_own_bins_keeps_nothing(ordered):
    column, groups, weights = random_case(5, ordered)
    found = chances(transition_of(column, groups, weights, own=True))[~column.missing, :-1]
    pooled = np.bincount(column.codes, weights, column.size)[:-1]
    for row in found:
        assert row / row.sum() == pytest.approx(pooled / pooled.sum())


@pytest.mark.parametrize("ordered", [True, False])
def test_draws_follow_the_chances(ordered):
    for seed in range(3):
        column, groups, weights = random_case(seed, ordered)
        transition, rng = transition_of(column, groups, weights), np.random.default_rng(0)
        drawn = np.mean([np.eye(column.size)[transition.draw(rng)] for _ in range(1000)], axis=0)
        assert drawn == pytest.approx(chances(transition), abs=0.07)


def test_a_column_of_distinct_amounts_needs_no_square_matrix():
    rng = np.random.default_rng(0)
    groups = rng.integers(0, 3, 200_000)
    column = Column.of_numbers("pay", rng.normal(groups, 1))
    transition = transition_of(column, groups, np.ones(len(groups), dtype=int))
    chance = transition.chance(np.arange(column.size) < 50_000)
    assert np.bincount(groups, chance) / np.bincount(groups) == pytest.approx(0.25)
