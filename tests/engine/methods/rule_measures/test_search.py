import numpy as np
import pandas as pd
import pytest
from scipy.stats import fisher_exact

import fairdesk
from fairdesk.engine.methods.rule_measures import RULE_MEASURES
from tests.tables import HIRING, LENDING, applicants, redlined_postcodes

BY_SEX = HIRING | {"protected": ["sex"]}


def audited(frame, **choices):
    return fairdesk.audit(frame, **choices, only=["rule_measures"])


def planted(rows=4000):
    """Women lose only on the night shift in the north."""
    rng = np.random.default_rng(0)
    frame = applicants(rows)
    hit = (frame.sex == "female") & (frame["shift"] == "night") & (frame.district == "north")
    return frame.assign(hired=np.where(rng.random(rows) < np.where(hit, 0.4, 0.85), "yes", "no"))


def test_a_planted_context_is_marked_and_comes_first():
    rule = audited(planted(), **BY_SEX)[RULE_MEASURES].direct[0]
    assert rule.marked
    assert rule.group == (("sex", "female"),)
    assert {(c.column, c.value) for c in rule.context} == {
        ("district", "north"),
        ("shift", "night"),
    }
    assert rule.elift.interval[0] < 0.6 / 0.375 < rule.elift.interval[1]


def test_alpha_decides_what_is_marked():
    found = audited(planted(), **BY_SEX, settings={"rule_measures.alpha": 2})[RULE_MEASURES]
    assert not any(rule.marked for rule in found.direct)
    assert found.direct[0].survives


def test_printed_counts_are_the_rows_that_a_rule_covers_with_blanks_and_odd_columns():
    rng = np.random.default_rng(0)
    frame = applicants(6000, missing=0.05).assign(same="x")
    frame["office"] = [f"o{each}" for each in rng.integers(0, 300, len(frame))]
    frame.loc[(frame.district == "north") & (rng.random(len(frame)) < 0.8), "hired"] = "no"
    frame.loc[0, "hired"] = "deferred"
    result = audited(
        frame, **HIRING, keep=["same", "office"], settings={"rule_measures.alpha": 1.1}
    )
    study, found = result.study, result[RULE_MEASURES]

    def counts(conditions, group=(), known=()):
        people = study.counts * study.mask(conditions, group) * study.known(known)
        return people[~study.outcome.favourable].sum(), people.sum()

    assert any(rule.context for rule in found.direct) and found.indirect
    for rule in found.direct:
        assert rule.own == counts(rule.context, rule.group)
        assert rule.everyone == counts(rule.context, known=dict(rule.group))
        assert len({condition.column for condition in rule.context}) == len(rule.context)
        assert "Unknown" not in dict(rule.group).values()
    for rule in found.indirect:
        under = (rule.neutral, *rule.context)
        assert (rule.own, rule.everyone) == (counts(under), counts(rule.context))
        members, whole = counts(under, rule.group), counts(rule.context, rule.group)
        rate = rule.everyone[0] / rule.everyone[1]
        assert rule.group_share == pytest.approx(members[1] / rule.own[1])
        assert rule.bound.value <= rule.actual == pytest.approx(members[0] / members[1] / rate)
        assert rule.whole_group_bound <= whole[0] / whole[1] / rate
    assert any('30 commonest values of "office"' in notice.message for notice in result.notices)


def test_p_is_fishers_times_the_rules_that_share_its_third_of_the_five_percent():
    frame = applicants(300)
    [rule] = [
        each
        for each in audited(frame, **BY_SEX)[RULE_MEASURES].direct
        if each.worse_off and not each.context
    ]
    assert rule.p == pytest.approx(fisher_exact(pd.crosstab(frame.sex, frame.hired)).pvalue * 2 * 3)


def test_shuffled_decisions_are_marked_in_at_most_one_table_in_twenty():
    frame, rng = applicants(800), np.random.default_rng(0)
    frame["hired"] = np.where(rng.random(800) < 0.9, "yes", "no")
    marked = 0
    for _ in range(40):
        found = audited(frame.assign(hired=rng.permutation(frame.hired)), **HIRING)[RULE_MEASURES]
        marked += any(rule.marked for rule in (*found.direct, *found.indirect))
    assert marked <= 2


def test_a_harsh_rule_that_is_not_tied_to_a_group_is_not_held_against_it():
    frame = applicants(3000)
    frame["hired"] = np.where(frame["shift"] == "night", "no", "yes")
    assert audited(frame, **HIRING, keep=["shift"])[RULE_MEASURES].indirect == ()


def test_a_census_bounds_the_elift_of_people_whose_race_is_not_recorded():
    loans, census = redlined_postcodes()
    found = audited(
        loans.drop(columns="race"), **LENDING, background={"table": census, "column": "postcode"}
    )[RULE_MEASURES]
    rule = found.indirect[0]
    assert rule.marked and rule.group == (("group", "Black"),) and rule.pooled_from
    refused = loans.loan == "refused"
    under, black = loans.postcode.isin(rule.neutral.value), loans.race == "Black"
    assert rule.own == (refused[under].sum(), under.sum())
    assert 2 < rule.bound.value < refused[under & black].mean() / refused.mean()
    assert 0 < rule.whole_group_bound < refused[black].mean() / refused.mean()
    assert not any(each.marked for each in found.indirect if each.group[0][1] == "White")
    assert (found.direct, found.background.unmatched_people) == ((), 0)


def test_postcodes_that_the_census_lacks_are_counted_and_weaken_the_whole_group_bound():
    loans, census = redlined_postcodes()
    whole, part = (
        audited(
            loans.drop(columns="race"), **LENDING, background={"table": t, "column": "postcode"}
        )
        for t in (census, census[:20])
    )
    assert part[RULE_MEASURES].background.unmatched_people == (loans.postcode >= "01020").sum()
    assert any("gives no shares" in notice.message for notice in part.notices)
    bounds = [each[RULE_MEASURES].indirect[0].whole_group_bound for each in (whole, part)]
    assert bounds[1] < bounds[0]


def test_without_a_protected_column_only_the_stages_that_need_no_groups_run():
    loans, census = redlined_postcodes(600)
    choices = {**LENDING, "background": {"table": census, "column": "postcode"}}
    content = fairdesk.audit(loans.drop(columns="race"), **choices).to_dict()
    assert {"rule_list", "rule_measures"} <= set(content)
    assert not {"rates", "findings", "graph", "failures"} & set(content)
    with pytest.raises(fairdesk.InputError, match="needs a protected column"):
        fairdesk.audit(loans, **choices, only=["rates"])
    with pytest.raises(fairdesk.InputError, match="takes no part"):
        audited(loans, **choices, ignore=["postcode"])
