"""What the search for findings must show."""

from dataclasses import replace
from functools import partial

from benchmarks.calibration import designs, tables
from benchmarks.calibration.designs import GROUP
from benchmarks.calibration.people import WOMEN
from benchmarks.calibration.scenario import Check, Scenario, row
from fairdesk.engine.audit import Auditor
from fairdesk.engine.methods.findings import FINDINGS


def _found(*kinds):
    return lambda result, truth: any(each.kind in kinds for each in result[FINDINGS].findings)


def _women_explained(result, truth):
    return any((f.kind, f.group) == ("explained", WOMEN) for f in result[FINDINGS].findings)


def _sex_blamed(result, truth):
    return any("sex" in dict(each.group) for each in result[FINDINGS].findings)


def _district_first(result, truth):
    proxies = (each for each in result[FINDINGS].findings if each.kind == "proxy")
    return any(each.group == tables.BLACK and each.through[0] == "district" for each in proxies)


def _planted_on_top(result, truth):
    """Direct, with exactly the planted group, and sharing at least half its people with it."""
    for top in result[FINDINGS].findings[:1]:
        named = result.study.mask(top.context, top.group)[result.study.row_of]
        shared = (named & truth["harmed"]).sum() / (named | truth["harmed"]).sum()
        return top.kind == "direct" and top.group == truth["group"] and shared >= 0.5
    return False


def _covers(part):
    def happens(result, truth):
        split = next(each for each in result[FINDINGS].decomposition if each.group == WOMEN)
        low, high = getattr(split, part).interval
        return low <= truth[part] <= high

    return Check(f"{part} interval covers", happens, 0.93)


SILENT = (Check("any finding", _found("direct", "proxy", "explained", "unresolved"), 0.05),)
EXPLAINED = (
    Check("direct or proxy", _found("direct", "proxy"), 0.05),
    Check("explained", _women_explained, 0.95),
)
INNOCENT = (Check("the other blamed", _sex_blamed, 0.05),)
NO_PROXY = (Check("any proxy", _found("proxy"), 0.05),)
REDLINED = (
    Check("proxy, district first", _district_first, 0.95),
    Check("direct", _found("direct"), 0.05),
)
FEW = Check("at most 2 findings", lambda result, _: len(result[FINDINGS].findings) <= 2, 0.5)
COVERED = tuple(map(_covers, ("raw", "explained", "proxy", "direct")))


def _planted(points, target):
    checks = (Check("top finding", _planted_on_top, target), FEW)
    title = f"One group loses {points} points in one context"
    return row(f"planted-{points}", title, tables.planted, checks, loss=points / 100)


def _merit(key, title, **options):
    return row(key, f"A justified score, {title}", tables.merit_accounts, EXPLAINED, **options)


def _covers_zero(result, truth):
    splits = (each for each in result[FINDINGS].decomposition if len(each.group) == 1)
    parts = ("proxy", "direct") if truth.get("raw") else ("raw", "explained", "proxy", "direct")
    measures = (getattr(each, part) for each in splits if each.group == GROUP for part in parts)
    return [not each.excludes_zero for each in measures if each.interval]


def _blames(result, truth):
    """Where the raw gap is real, "explained" is the right finding."""
    return any(f.kind != "explained" or not truth.get("raw") for f in result[FINDINGS].findings)


def _found_in(group):
    return lambda result, truth: any(each.group == group for each in result[FINDINGS].findings)


def _second_covers(result, truth):
    split = next(each for each in result[FINDINGS].decomposition if each.group == tables.ASIAN)
    return split.direct.interval[0] <= 0.07 <= split.direct.interval[1]


def _missed_is_true(result, truth):
    """Plants the gap that could have been missed in a fresh table of the same kind."""
    limit = next(each for each in result[FINDINGS].detectable if each.group == GROUP)
    if limit.overall is None:
        return None
    case = truth["again"](limit.overall)
    return _found_in(GROUP)(Auditor(case.table).run(replace(case.plan, only=("findings",))), {})


WITHOUT_A_GAP = (
    Check("any finding", _blames, 0.05),
    Check("findings' intervals cover", _covers_zero, 0.93),
)
FOUND = (Check("found", _found_in(GROUP), 0.9),)
SECOND = (
    Check("the second found", _found_in(tables.ASIAN), 0.9),
    Check("its interval covers", _second_covers, 0.93),
)
TRUE_LIMIT = (*SILENT, Check("a gap that could have been missed is found", _missed_is_true, 0.8))


def _clustered(shape, title):
    title = f"Five clustered errors: {title}"
    return row(f"{shape}-gap", title, designs.clustered, FOUND, shape=shape, errors=5)


SCENARIOS = (
    row("fair", "No discrimination", tables.fair, SILENT),
    row("rare", "The same, 3% favourable", tables.fair, SILENT, rate=0.03),
    row("common", "The same, 97% favourable", tables.fair, SILENT, rate=0.97),
    row("tiny", "The same, a 1% group", tables.fair, SILENT, rate=0.9, races=(0.79, 0.2, 0.01)),
    row("short", "The same, 300 rows", tables.fair, SILENT, rows=300),
    row("pay", "The same, skewed pay", tables.fair_pay, SILENT),
    row("blanks", "The same, missing values", tables.fair_with_blanks, SILENT),
    row("wide", "The same, a column with 200 values", tables.fair_with_many_values, SILENT),
    Scenario("shuffled", "Real data, decision shuffled", tables.shuffled, SILENT, needs_data=True),
    _merit("smooth", "smoothly", rule="smooth"),
    _merit("threshold", "by a hard threshold", rule="threshold"),
    _merit("product", "by a threshold for each product", rule="by product"),
    _merit("and-or", "by and/or rules", rule="and/or"),
    _merit("large", "by any of these, 200,000 rows", rows=200_000),
    row("correlated", "Two correlated protected columns", tables.correlated_protected, INNOCENT),
    row(
        "group-only", "A column tied only to the group", tables.one_link, NO_PROXY, tied_to="group"
    ),
    row(
        "decision-only",
        "A column tied only to the decision",
        tables.one_link,
        NO_PROXY,
        tied_to="decision",
    ),
    row("district", "A group loses through 12 districts", tables.redlined, REDLINED, size=12),
    row("districts", "The same, 200 districts", tables.redlined, REDLINED, size=200),
    _planted(20, 0.95),
    _planted(15, 0.8),
    row("parts", "Known whole-table gaps", tables.known_parts, COVERED, numeric=False),
    row("pay-parts", "The same, in pay", tables.known_parts, COVERED, numeric=True),
    row("minorities", "Two minorities, 18 and 7 points down", tables.two_minorities, SECOND),
    _clustered("panel", "people with 2 to 8 rows"),
    _clustered("few", "30 clusters"),
    _clustered("uneven", "uneven clusters"),
    Scenario(
        "placebo-gap",
        "Five clustered errors: the wage panel",
        partial(designs.wage_placebo, errors=5),
        FOUND,
        needs_data=True,
    ),
    row("handful-pay", "12 to 30 rows of pay", designs.handful, TRUE_LIMIT, numeric=True),
    row("handful", "12 to 30 rows of yes or no", designs.handful, TRUE_LIMIT, numeric=False),
)
