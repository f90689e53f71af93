"""The graph and its effects, where rows have weights or come in clusters."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats

from fairdesk.engine.methods.effects import EFFECTS
from fairdesk.engine.methods.graph import GRAPH, STABILITY
from fairdesk.engine.stats.independence import rao_scott
from fairdesk.engine.stats.sample import Sample
from tests.engine.methods.effects.audits import admissions, audited, counts

PAY = {"decision": "pay", "favourable": None, "better": "higher"}


def staff(people=400, seed=0):
    rng = np.random.default_rng(seed)
    woman = rng.random(people) < 0.5
    office = rng.random(people) < 0.25 + 0.5 * woman
    return pd.DataFrame(
        {
            "unit": [f"u{each}" for each in range(people)],
            "sex": np.where(woman, "f", "m"),
            "dept": np.where(office, "office", "field"),
            "floor": rng.choice(list("abc"), people),
            "desk": rng.choice(list("abc"), people),
            "pay": (100 - 12 * office - 5 * woman + rng.normal(0, 8, people)).round(1),
        }
    )


def comparison(frame, **choices):
    return audited(frame, **choices)[EFFECTS].comparisons[0]


def test_the_design_effect_is_the_sum_of_squared_cluster_scores():
    rng = np.random.default_rng(0)
    x, y, strata, clusters = (rng.integers(n, size=200) for n in (3, 4, 2, 25))
    sample = Sample.of(rng.integers(1, 3, 200), rng.uniform(1, 3, 200), clusters)
    statistic = mean = 0
    for stratum in (0, 1):
        w = sample.weights * (strata == stratum)
        xs, ys = np.eye(3)[x], np.eye(4)[y]
        statistic += stats.chi2_contingency((xs.T * w) @ ys).statistic
        px, py = w @ xs / w.sum(), w @ ys / w.sum()
        for cluster in range(25):
            score = ((xs - px).T * w * (clusters == cluster)) @ (ys - py)
            mean += (score**2 / np.outer(px, py)).sum() / w.sum()
    found = rao_scott((x, 3), (y, 4), (strata, 2), sample)
    assert found == pytest.approx((statistic, 12, mean / 12))


def test_copies_of_a_persons_row_add_no_arc_and_no_certainty():
    once, copies = staff(), pd.concat([staff()] * 8)
    results = [audited(frame, **PAY, cluster="unit") for frame in (once, copies)]
    assert results[1][GRAPH].arcs == results[0][GRAPH].arcs
    assert len(audited(copies, "graph", **PAY, cluster="", ignore="unit")[GRAPH].reasons) > 3
    one, many = (result[EFFECTS].comparisons[0] for result in results)
    for part in (lambda c: c.direct.weighted.gap, lambda c: c.indirect.effect):
        assert part(many).value == pytest.approx(part(one).value)
        assert 0.98 < part(many).standard_error / part(one).standard_error < 1.1


def test_arcs_are_resampled_by_cluster():
    result = audited(pd.concat([staff()] * 8), "graph_stability", **PAY, cluster="unit")
    assert result[STABILITY].joined("sex", "dept") >= 19
    assert result[STABILITY].joined("floor", "desk") <= 2


def test_the_clustered_error_of_a_raw_gap_is_that_of_statsmodels():
    frame = pd.concat([staff(), staff()[:200], staff()[:50]], ignore_index=True)
    frame["pay"] += np.random.default_rng(1).normal(0, 3, len(frame))
    fit = sm.OLS(frame.pay, sm.add_constant((frame.sex == "m") * 1.0))
    fit = fit.fit(cov_type="cluster", cov_kwds={"groups": pd.factorize(frame.unit)[0]})
    gap = comparison(frame, **PAY, cluster="unit").raw.gap
    assert gap.value == pytest.approx(fit.params["sex"])
    assert gap.standard_error == pytest.approx(fit.bse["sex"], rel=0.03)


def test_weights_move_estimates_as_counts_do_and_their_unit_changes_nothing():
    frame = staff(1200).drop(columns=["unit", "floor", "desk"])
    times = 1 + 2 * ((frame.pay < 90) & (frame.sex == "f"))
    counted = comparison(frame.assign(n=times), **PAY)
    weighted, scaled = (comparison(frame.assign(w=times * k), **PAY, weight="w") for k in (1, 1000))
    assert weighted == scaled and weighted.group_people == (frame.sex == "f").sum()
    for part in (lambda c: c.direct.weighted.gap, lambda c: c.indirect.effect):
        assert part(weighted).value == pytest.approx(part(counted).value)
        assert part(weighted).standard_error > part(counted).standard_error


def test_people_of_unknown_group_are_not_compared():
    frame = pd.concat([admissions("II"), counts([("maths", "Unknown", 300, 0.01)])])
    assert [each.label for each in audited(frame)[EFFECTS].comparisons] == ["f"]


def test_a_range_of_a_number_leaves_no_gap_in_its_subpopulation():
    rng = np.random.default_rng(0)
    woman = rng.random(4000) < 0.5
    sales = rng.lognormal(11 - woman, 1).round()
    pay = 2000 * sales**0.3 * rng.lognormal(0, 0.05, 4000)
    frame = pd.DataFrame({"sex": np.where(woman, "f", "m"), "sales": sales, "pay": pay})
    listed = comparison(frame, **PAY).direct.partition.listed
    assert len(listed) == 4
    assert all(abs(each.gap.value) < 0.01 * pay.mean() for each in listed)


def test_a_gap_among_few_of_the_group_is_no_headline():
    cells = [("a", "f", 9, 0.1), ("a", "m", 90, 0.9), ("b", "f", 182, 0.5), ("c", "m", 500, 0.5)]
    found = comparison(counts(cells), partition=["dept"])
    assert found.direct.weighted.gap.excludes_zero
    assert found.direct.weighted.headline.value is None and found.direct_evidence == "cannot tell"
