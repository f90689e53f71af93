from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import power_divergence

import fairdesk
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.rules import SUBGROUPS, Covering, Rule, Search, cn2sd, learn_subgroups
from fairdesk.engine.progress import Progress
from fairdesk.engine.table.model import Column
from tests.engine.methods.rules.textbook import Textbook, random_table
from tests.tables import HIRING, applicants


@pytest.mark.parametrize("scheme", ["multiplicative", "additive"])
@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_the_subgroups_are_the_textbook_ones(seed, ordered, scheme):
    table = random_table(seed)
    search = Search(beam=1 + seed % 4, min_covered=3, significance=0.2 if seed % 2 else 1)
    covering = Covering(scheme, [0.7, 0.3, 0, 1][seed % 4], ordered, max_rules=8)
    found = learn_subgroups(*table, search, covering, Progress())
    expected = Textbook(*table, search).cn2sd(covering)
    assert expected
    assert [(s.rule.conditions, s.rule.outcome, s.rule.counts) for s in found] == [
        each[:3] for each in expected
    ]
    assert [s.weighted_wracc for s in found] == pytest.approx([each[3] for each in expected])


@pytest.mark.parametrize("gamma", [0, 0.7, 1])
def test_the_search_ends_by_itself_and_repeats_no_subgroup(gamma):
    columns, classes, weights = random_table(3)
    search, covering = Search(2, 1, 2, significance=1), Covering(gamma=gamma, max_rules=10**9)
    found = learn_subgroups(columns, classes, weights, search, covering, Progress())
    assert 0 < len(found) == len({(frozenset(s.rule.conditions), s.rule.outcome) for s in found})


def test_coverage_lift_and_significance_are_those_of_the_rows():
    frame = applicants()
    result = fairdesk.audit(frame, **HIRING, only=["subgroups"])
    printed = result.to_dict()["subgroups"]["rules"]
    assert {rule["outcome"] for rule in printed} == {"yes", "no"}
    for subgroup, rule in zip(result[SUBGROUPS].subgroups, printed, strict=True):
        has_outcome = frame.hired == rule["outcome"]
        inside = has_outcome[result.study.table.mask(subgroup.rule.conditions)]
        base = has_outcome.mean()
        assert rule["coverage"] == len(inside) / len(frame)
        assert rule["lift"] == pytest.approx(inside.mean() / base)
        assert rule["wracc"] == pytest.approx(rule["coverage"] * (inside.mean() - base))
        expected = np.array([base, 1 - base]) * len(inside)
        test = power_divergence([inside.sum(), (~inside).sum()], expected, lambda_=0)
        assert rule["p"] == pytest.approx(test.pvalue)
        assert rule["p"] <= 0.05


def test_the_vote_adds_class_distributions_not_heads(monkeypatch):
    monkeypatch.setattr(cn2sd, "_VOTERS_AT_ONCE", 8)
    columns = [Column.of_numbers("x", np.tile([1.0, 2, 3, 4], 5))]
    weak = Rule((Condition("x", "<=", 2),), 0, (60, 40, 0))
    rules = [
        weak,
        replace(weak, counts=(55, 45, 0)),
        Rule((Condition("x", "in", (2, 3)),), 1, (1, 9, 0)),
    ]
    assert cn2sd.vote(rules, columns, 2, Progress()).tolist() == [0, 1, 1, 2] * 5
    assert cn2sd.vote([], columns, 2, Progress()).tolist() == [2] * 20


def test_black_women_lead_the_subgroups_of_the_direct_bonus_data(data):
    choices = {"decision": "Bonus", "favourable": ["yes"], "protected": ["Race", "Gender"]}
    result = fairdesk.audit(data / "bonus_direct.csv", **choices, only=["subgroups"])
    first = result.to_dict()["subgroups"]["rules"][0]
    assert (first["outcome"], {c["value"] for c in first["conditions"]}) == ("no", {"B", "F"})
