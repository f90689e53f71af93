"""What Rates must show. On a fair table an interval covers where its verdict is "not shown"."""

from benchmarks.calibration.designs import GROUP
from benchmarks.calibration.scenario import Check
from fairdesk.engine.methods.rates import RATES


def _own(entries):
    return [each for each in entries if each.group == GROUP]


def _covers(name, figures, null=0, raw=True):
    def happens(result, truth):
        if raw and truth.get("raw"):
            return None
        intervals = (each.interval for each in figures(result[RATES]))
        return [low <= null <= high for low, high in filter(None, intervals)]

    return Check(f"{name} covers", happens, 0.93, "rates")


def _groups(rates):
    return _own(rates.tables[0].groups)


def _strong(result, truth):
    rates = result[RATES]
    graded = _own(rates.pay) or [each.versus for each in _groups(rates)]
    return None if truth.get("raw") else graded[0].evidence == "strong"


def _adjusted(rates):
    return [way.gap for each in _own(rates.pay) for way in each.adjusted]


# Where the raw gap is real, ten bands of the justified column leave some of it within each.
WITHOUT_A_GAP = (
    _covers("gap in rates", lambda rates: [each.versus.gap for each in _groups(rates)]),
    _covers("ratio of rates", lambda rates: [each.versus.ratio for each in _groups(rates)], 1),
    _covers("like-for-like gap", lambda rates: [each.gap for each in _own(rates.stratified)]),
    _covers("odds ratio", lambda rates: [each.odds for each in _own(rates.stratified)], 1),
    _covers("mean gap", lambda rates: [each.mean_difference for each in _own(rates.pay)]),
    _covers("median gap", lambda rates: [each.median_gap for each in _own(rates.pay)]),
    _covers("adjusted pay gap", _adjusted, raw=False),
    Check("strong evidence on Rates", _strong, 0.05, "rates"),
)
SCENARIOS = ()
