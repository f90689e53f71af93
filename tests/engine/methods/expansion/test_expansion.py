from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

import fairdesk
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.expansion import EXPANSION, ExpandedRule, Version
from fairdesk.engine.methods.expansion.contexts import gather_contexts
from fairdesk.engine.methods.expansion.versions import Expander
from fairdesk.engine.methods.proxies import INFLUENCE, Obscurer
from fairdesk.engine.methods.rules import RULE_ACCURACY, Rule
from fairdesk.engine.progress import Progress
from tests.tables import HIRING, applicants

FRAME = applicants(3000)
FEMALE, NORTH = Condition("sex", "==", "female"), Condition("district", "==", "north")
NIGHT, LOW_GRADE = Condition("shift", "==", "night"), Condition("grade", "<=", 3.0)
NO, YES = 0, 1


def expand(data, choices=HIRING, **more):
    return fairdesk.audit(data, **choices | more, only=["expansion"])


def contexts_of(result, confirmed=True):
    return {
        (each["outcome"], *((c["column"], c["op"], c["value"]) for c in each["conditions"]))
        for each in result.to_dict()["expansion"]["contexts"]
        if each["confirmed"] == confirmed
    }


@pytest.fixture(scope="module")
def result():
    return expand(FRAME)


def expander(result, influence=None, epsilon=0.05):
    return Expander(Obscurer(result.study, ("sex", "race")), influence or {}, epsilon, Progress())


def test_each_version_counts_the_product_of_its_chances():
    result = expand(applicants(missing=0.05), settings={"rules.max_length": 4})
    study, obscurer = result.study, Obscurer(result.study, ("sex", "race"))
    between = Rule((Condition("grade", ">", 1.0), NORTH, Condition("grade", "<=", 4.0)), NO, (1, 1))
    for expanded in (*result[EXPANSION].rules, expander(result).expand(between)):
        rule = expanded.rule
        every_way = set(product([True, False], repeat=len(rule.conditions)))
        assert sorted(version.kept for version in expanded.versions) == sorted(every_way)
        assert all(expanded.versions[0].kept)
        for version in expanded.versions:
            kept = [c for c, stays in zip(rule.conditions, version.kept, strict=True) if stays]
            twins = [c for c in rule.conditions if c not in kept]
            weights = study.counts * study.mask(kept) * obscurer.chance(*twins)
            hits = weights[study.outcome.classes.codes == rule.outcome].sum()
            assert version.covered == pytest.approx(weights.sum())
            assert version.quality == pytest.approx((hits + 1) / (weights.sum() + 2))


def test_the_chosen_version_has_the_lowest_score_within_epsilon(result):
    for expanded in result[EXPANSION].rules:
        for version in expanded.versions:
            pairs = zip(expanded.rule.conditions, version.kept, strict=True)
            columns = {condition.column for condition, stays in pairs if stays}
            assert version.score == pytest.approx(sum(map(result[INFLUENCE].of, columns)))
        if expanded.best:
            near = [
                v for v in expanded.versions if v.quality >= expanded.versions[0].quality - 0.05
            ]
            assert expanded.best in near
            assert (expanded.best.score, len(expanded.context)) == min(
                (version.score, sum(version.kept)) for version in near
            )


def test_the_twin_of_a_protected_condition_is_always_true(result):
    original, twin = expander(result).expand(Rule((FEMALE,), NO, (1, 1))).versions
    assert (original.covered, twin.covered) == ((FRAME.sex == "female").sum(), len(FRAME))


def test_epsilon_decides_what_may_be_given_up(result):
    rule = Rule((FEMALE, NIGHT), NO, (1, 1))
    assert expander(result).expand(rule).context == (FEMALE,)
    assert expander(result, epsilon=0.5).expand(rule).context == ()


def test_a_rule_that_does_not_beat_its_base_rate_is_skipped(result):
    expanded = expander(result).expand(Rule((FEMALE,), YES, (1, 1)))
    assert (expanded.chosen, expanded.context) == (None, ())


def test_the_planted_causes_are_confirmed_and_the_fair_columns_are_not(result):
    confirmed = contexts_of(result)
    assert {("no", ("sex", "==", "female")), ("no", ("district", "==", "north"))} <= confirmed
    assert not {"grade", "shift"} & {c[0] for _, *conditions in confirmed for c in conditions}


def test_one_protected_column_can_be_obscured_alone():
    alone = expand(FRAME, settings={"obscuring.columns": "sex"})
    assert alone[EXPANSION].obscured == ("sex",)
    assert {c[0] for _, *conditions in contexts_of(alone) for c in conditions} == {"sex"}


def test_a_context_has_the_counts_of_its_rows(result):
    printed = result.to_dict()["expansion"]["contexts"]
    for context, shown in zip(result[EXPANSION].contexts, printed, strict=True):
        inside = result.study.table.mask(context.conditions)
        has_outcome = FRAME.hired == shown["outcome"]
        assert shown["covered"] == inside.sum()
        assert shown["rate"] == has_outcome[inside].mean()
        assert shown["rest_rate"] == has_outcome[~inside].mean()
        cells = pd.crosstab(inside, has_outcome)
        assert shown["p"] >= fisher_exact(cells, alternative="greater").pvalue
        for group in shown["groups"]:
            [(column, label)] = group["group"].items()
            members = inside & (FRAME[column] == label)
            assert (group["n"], group["with_outcome"]) == (
                members.sum(),
                has_outcome[members].sum(),
            )


@pytest.mark.parametrize(
    ("conditions", "stands_out", "uneven", "idle"),
    [
        ((FEMALE, NORTH), True, True, ()),
        ((NIGHT,), False, False, ()),
        ((LOW_GRADE,), True, False, ()),
        ((FEMALE, NIGHT), True, True, (NIGHT,)),
    ],
)
def test_confirmation_needs_all_three_tests(result, conditions, stands_out, uneven, idle):
    whole = Version((True,) * len(conditions), 1, 1, 1, 0)
    expanded = [
        ExpandedRule(Rule(each, NO, (1, 1)), (whole,), 0) for each in (conditions, conditions[::-1])
    ]
    obscurer = Obscurer(result.study, ("sex", "race"))
    [context] = gather_contexts(obscurer, expanded, {}, 3, Progress())
    assert (context.stands_out, context.uneven, context.idle) == (stands_out, uneven, idle)
    assert context.confirmed == (conditions == (FEMALE, NORTH))
    assert context.rules == (0, 1)


def test_counts_in_the_billions_are_tested_too():
    counts = FRAME.groupby(["sex", "race", "district", "hired"]).size().reset_index(name="n")
    result = expand(counts.assign(n=counts.n * 10**8), count="n")
    assert ("no", ("district", "==", "north")) in contexts_of(result)


def test_shuffled_decisions_give_contexts_but_confirm_none():
    unconfirmed = 0
    for seed in range(8):
        frame = applicants(300, seed)
        shuffled = expand(frame.assign(hired=np.random.default_rng(seed).permutation(frame.hired)))
        assert not contexts_of(shuffled)
        unconfirmed += len(contexts_of(shuffled, confirmed=False))
    assert unconfirmed > 8


@pytest.mark.parametrize(
    "settings", [{}, {"rules.beam": 200, "rules.min_covered": 20, "rules.significance": 1}]
)
def test_the_indirect_bonus_data_gives_the_thesis_contexts(data, settings):
    choices = {"decision": "Bonus", "favourable": ["yes"], "protected": ["Race", "Gender"]}
    result = expand(data / "bonus_indirect.csv", choices, settings=settings)
    assert contexts_of(result) >= {
        ("no", ("Education", "==", "Highschool")),
        ("no", ("Gender", "==", "M"), ("Race", "==", "B")),
        ("yes", ("Education", "==", "Masters")),
        ("yes", ("Race", "==", "W")),
        ("yes", ("Gender", "==", "F")),
    }
    named = {c.column for context in result[EXPANSION].contexts for c in context.conditions}
    assert not named & {"Years", "Warnings"}
    assert result[RULE_ACCURACY].accuracy.value == pytest.approx(0.66, abs=0.015)


def test_the_sample_data_falls_to_even_odds_when_obscured(data):
    choices = {"decision": "Outcome", "favourable": ["B"], "protected": ["Feature A (i)"]}
    result = expand(data / "sample.csv", choices, keep=["Feature B (2i)", "Feature C (-i)"])
    assert contexts_of(result) == {("A", ("Feature A (i)", "<=", 2999))}
    qualities = [version.quality for version in result[EXPANSION].rules[0].versions]
    assert qualities == pytest.approx([1, 0.5], abs=0.001)


def test_compas_gives_the_thesis_contexts(data):
    choices = {"decision": "score_text", "favourable": ["Low"], "protected": ["race"]}
    result = expand(data / "compas.csv", choices, ignore=["decile_score", "two_year_recid"])
    confirmed = contexts_of(result)
    assert confirmed >= {
        ("High", ("race", "==", "African-American")),
        ("High", ("juv_fel_count", ">", 0)),
        ("Low", ("race", "!=", "African-American")),
        ("Low", ("race", "==", "Hispanic")),
        ("Low", ("race", "==", "Other")),
    }
    directions = {(outcome, *first[:2]) for outcome, first, *others in confirmed if not others}
    assert {("High", "priors_count", ">"), ("Low", "age", ">")} <= directions
    assert result[RULE_ACCURACY].accuracy.value == pytest.approx(0.63, abs=0.015)
