from fairdesk.engine.stats.measure import Measure
from fairdesk.report.sections.rates.phrases import beyond_chance


def test_the_worst_of_several_gaps_must_clear_a_higher_bar():
    borderline, clear = Measure.normal(0.022, 0.01), Measure.normal(-0.04, 0.01)
    assert beyond_chance(borderline, among=1)
    assert not beyond_chance(borderline, among=5)
    assert beyond_chance(clear, among=5)
