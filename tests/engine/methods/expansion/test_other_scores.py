import numpy as np
import pytest

import fairdesk
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.expansion import EXPANSION, MERGED_RULES, RELEARNING, RULE_SCORES
from fairdesk.engine.methods.expansion.merging import form
from fairdesk.engine.methods.proxies import INFLUENCE, LEVELS
from fairdesk.engine.methods.rules import RULE_LIST, SUBGROUPS
from tests.tables import HIRING, applicants


@pytest.fixture(scope="module")
def result():
    return fairdesk.audit(applicants(2000), **HIRING, only=["rule_scores"])


def test_merging_keeps_only_rules_on_the_columns_of_an_original(result):
    merged, originals = result[MERGED_RULES], result[RULE_LIST].rules
    assert 0 < len(merged.rules) <= merged.learned
    for each in merged.rules:
        assert {form(originals[place].conditions) for place in each.matches} == {
            form(each.rule.conditions)
        }
        kept = {c.column for c, stays in zip(each.rule.conditions, each.kept, strict=True) if stays}
        assert each.score == pytest.approx(sum(map(result[INFLUENCE].of, kept)))


def test_merging_pairs_each_row_with_its_own_twin():
    frame = applicants(2000)
    frame["hired"] = np.where(frame.grade.astype(int) > 4, "yes", "no")
    merged = fairdesk.audit(frame, **HIRING | {"keep": ["grade"]}, only=["merged_rules"])
    first = merged[MERGED_RULES].rules[0]
    assert form(first.rule.conditions) == {"grade"}
    assert (first.kept, first.score) == ((False,), 0)
    assert first.rule.quality > 0.95


def test_a_fair_rule_is_relearned_at_every_level_and_an_unfair_one_is_not():
    frame, settings = applicants(2000), {"rules.max_length": 1, "subgroups.max_rules": 2}
    scores = {}
    for cause in (Condition("shift", "==", "day"), Condition("sex", "==", "male")):
        lucky = np.random.default_rng(0).random(2000) < 0.2
        favoured = (frame[cause.column] == cause.value) ^ lucky
        decided = frame.assign(hired=np.where(favoured, "yes", "no"))
        found = fairdesk.audit(decided, **HIRING, only=["relearning"], settings=settings)
        [scores[cause.column]] = [
            each for each in found[RELEARNING].subgroups if each.rule.conditions == (cause,)
        ]
    assert scores["shift"].levels == LEVELS
    assert 0 < scores["sex"].score < 1


def test_the_comparison_holds_each_method_s_own_score(result):
    compared, relearning = result[RULE_SCORES], result[RELEARNING]
    assert [each.rule for each in compared.rule_list] == list(result[RULE_LIST].rules[:-1])
    assert [e.rule for e in compared.subgroups] == [e.rule for e in result[SUBGROUPS].subgroups]
    assert [e.relearning for e in compared.subgroups] == [e.score for e in relearning.subgroups]
    for place, scores in enumerate(compared.rule_list):
        best = result[EXPANSION].rules[place].best
        assert scores.expansion == (best.score if best else None)
        matched = [
            each.score
            for each in result[MERGED_RULES].rules
            if place in each.matches and each.rule.outcome == scores.rule.outcome
        ]
        assert scores.merged == (matched[0] if matched else None)
