"""The core's estimates against statsmodels, pyfixest and scipy, and its intervals' coverage."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.multitest import multipletests

from fairdesk.engine.progress import Progress
from fairdesk.engine.stats import multiplicity
from fairdesk.engine.stats.estimate import difference_of_means, mean_of
from fairdesk.engine.stats.evidence import grade
from fairdesk.engine.stats.measure import Measure
from fairdesk.engine.stats.rates import compare_rates, rate_of
from fairdesk.engine.stats.regression import Contrast, LeastSquares
from fairdesk.engine.stats.sample import Sample


def panel(people, seed=0, rows_each=(2, 9)):
    rng = np.random.default_rng(seed)
    person = np.repeat(np.arange(people), rng.integers(*rows_each, people))
    group, trait = (rng.random(people) < 0.35)[person], rng.normal(size=people)[person]
    x = rng.normal(size=len(person)) + group
    y = 0.5 * x + trait + rng.normal(size=len(person))
    return pd.DataFrame(
        {"person": person, "g": group * 1.0, "x": x, "y": y, "w": rng.lognormal(0, 0.5, len(x))}
    )


def sample_of(frame, weight=None, cluster=None):
    survey, clusters = (name and frame[name].to_numpy() for name in (weight, cluster))
    return Sample.of(np.ones(len(frame), dtype=int), survey, clusters)


def coefficient(frame, sample, y="y", regressor="g", others=("x",)):
    design = np.vstack([np.ones(len(frame)), *(frame[name] for name in others)])
    held = LeastSquares(design, sample.weights, Progress(), ridge=0)
    return Contrast(frame[regressor].to_numpy(), held, sample).coefficient(frame[y].to_numpy())


def test_least_squares_has_the_larger_of_the_classical_and_robust_errors():
    frame = panel(100)
    model = sm.OLS(frame.y, sm.add_constant(frame[["g", "x"]]))
    classical, robust = model.fit(), model.fit(cov_type="HC1")
    ours = coefficient(frame, sample_of(frame))
    assert ours.value == pytest.approx(classical.params.g)
    assert ours.least_error == pytest.approx(classical.bse.g)
    assert ours.standard_error == pytest.approx(max(classical.bse.g, robust.bse.g))
    assert ours.degrees_of_freedom == classical.df_resid


def test_terms_that_repeat_each_other_change_nothing():
    frame = panel(100).assign(twice=lambda each: 2 * each.x, zero=0.0)
    plain = coefficient(frame, sample_of(frame))
    repeated = coefficient(frame, sample_of(frame), others=("x", "twice", "zero"))
    assert repeated.measure().interval == pytest.approx(plain.measure().interval)


@pytest.mark.filterwarnings("ignore:The inplace keyword")
@pytest.mark.parametrize("weight", [None, "w"])
def test_clustered_errors_agree_with_pyfixest(weight):
    import pyfixest

    frame = panel(600)
    theirs = pyfixest.feols("y ~ g + x", frame, weights=weight, vcov={"CRV1": "person"})
    sample = sample_of(frame, weight, "person")
    ours = coefficient(frame, sample)
    assert ours.value == pytest.approx(theirs.coef().g, rel=1e-6)
    assert np.sqrt(sample.variance(ours.influence)) == pytest.approx(theirs.se().g, rel=1e-3)
    assert ours.standard_error == pytest.approx(theirs.se().g, rel=0.03)


def test_the_wage_panel_gives_the_published_errors(data):
    frame = pd.read_csv(data / "wage_panel.csv")
    years = pd.get_dummies(frame.year, prefix="in", drop_first=True, dtype=float)
    frame = frame.join(years)
    others = ("educ", "hisp", "exper", "expersq", "married", "union", *years)
    plain = coefficient(frame, sample_of(frame), "lwage", "black", others)
    sample = sample_of(frame, cluster="nr")
    clustered = coefficient(frame, sample, "lwage", "black", others)
    assert (plain.value, plain.least_error) == pytest.approx((-0.139234, 0.023580), abs=1e-6)
    assert np.sqrt(sample.variance(clustered.influence)) == pytest.approx(0.050524, abs=1e-5)


def test_weighted_rates_of_a_health_survey(data):
    frame = pd.read_csv(data / "nhanes_weights.csv").dropna(subset="HI_CHOL")
    sample, high = sample_of(frame, "WTMEC2YR"), (frame.HI_CHOL == 1).to_numpy()
    rates = [rate_of(sample, high, (frame.race == race).to_numpy()).value for race in (1, 2, 3, 4)]
    assert rates == pytest.approx([0.101492, 0.121649, 0.078640, 0.099679], abs=1e-6)


def test_a_difference_of_means_is_welchs_test():
    frame = panel(12)
    members = frame.g.to_numpy() > 0
    ours = difference_of_means(sample_of(frame), frame.y.to_numpy(), members, ~members).measure()
    theirs = stats.ttest_ind(frame.y[members], frame.y[~members], equal_var=False)
    assert ours.p == pytest.approx(theirs.pvalue)
    assert ours.interval == pytest.approx(tuple(theirs.confidence_interval()))


def test_counts_are_repeated_rows_and_weights_are_not():
    values, counts = np.array([1.0, 4.0, 6.0]), np.array([30, 20, 50])
    counted = mean_of(Sample(counts), values).measure()
    repeated = mean_of(Sample(np.ones(100, dtype=int)), np.repeat(values, counts)).measure()
    weighted = mean_of(Sample.of(np.ones(3, dtype=int), counts * 1.0), values).measure()
    assert counted.interval == pytest.approx(repeated.interval)
    assert weighted.value == pytest.approx(counted.value)
    assert weighted.standard_error > 4 * counted.standard_error


def test_the_unit_of_the_weights_changes_no_bit():
    frame = panel(50).assign(large=lambda each: each.w * 1000)
    first, second = (coefficient(frame, sample_of(frame, name)) for name in ("w", "large"))
    assert first.measure() == second.measure()


@pytest.mark.parametrize("people, rows_each", [(30, (5, 40)), (200, (2, 9)), (20, (1, 200))])
def test_intervals_cover_with_few_or_uneven_clusters(people, rows_each):
    covered = []
    for seed in range(700):
        frame = panel(people, seed, rows_each)
        sample, members = sample_of(frame, "w", "person"), frame.g.to_numpy() > 0
        hits = (frame.y - 0.5 * frame.x).to_numpy() > 0.8
        rates = compare_rates(sample, hits, members, ~members)
        gaps = (coefficient(frame, sample).measure(), rates.difference)
        covered.append([not gap.excludes_zero for gap in gaps])
    assert all(0.93 <= share <= 0.995 for share in np.mean(covered, axis=0))


def test_a_grade_follows_the_interval_and_the_correction():
    gaps = [Measure.normal(z, 1) for z in (1.9, 2.0, 2.6, -3.3)]
    assert [grade(gap) for gap in gaps] == ["not shown", "some", "strong", "strong"]
    assert [grade(gap, 5) for gap in gaps] == ["not shown", "some", "some", "strong"]
    assert grade(Measure.undefined("too few")) == "cannot tell"


def test_benjamini_hochberg_agrees_with_statsmodels():
    p = np.random.default_rng(0).random(40) ** 3
    assert multiplicity.benjamini_hochberg(p) == pytest.approx(multipletests(p, method="fdr_bh")[1])


@pytest.mark.parametrize("freedom", [6, 15, 200])
def test_a_detectable_gap_is_found_four_times_in_five(freedom):
    gap, bar = multiplicity.detectable(1, 20, freedom), multiplicity.critical(20, freedom)
    assert stats.nct.sf(bar, freedom, gap) == pytest.approx(0.8)


@pytest.mark.parametrize("apart", [-1.0, -0.97, 0.0, 0.97, 1.0])
def test_two_measures_differ_where_a_z_test_of_their_difference_says_so(apart):
    one, two = Measure.normal(2.0, 0.3), Measure.normal(2.0 + apart, 0.4)
    assert one.differs_from(two) == (2 * stats.norm.sf(abs(apart) / 0.5) < 0.05)
    assert not one.differs_from(Measure(99.0))
