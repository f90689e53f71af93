import pytest

from fairdesk import InputError
from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.methods.graph import GRAPH, edits, independence
from tests.engine.methods.graph.networks import FREE_AGE, HIRING_ARCS, audited, hiring


@pytest.fixture(scope="module")
def start():
    return audited(hiring(), fixed=FREE_AGE)


def relearned(start, plan):
    return set(Auditor(start.study.table).run(plan)[GRAPH].arcs)


def test_reversing_removing_and_resetting_an_arc(start):
    arc = ("age", "grade")
    plan = edits.reverse_arc(start.plan, start[GRAPH], arc)
    assert ("grade", "age") in relearned(start, plan)
    plan = edits.remove_arc(plan, arc)
    assert not {arc, arc[::-1]} & relearned(start, plan)
    assert edits.reset_arc(plan, arc) == start.plan


def test_a_cycle_is_refused_with_the_path_that_would_close_it(start):
    with pytest.raises(InputError, match="cycle: hired → sex → field → grade → hired"):
        edits.reverse_arc(start.plan, start[GRAPH], ("sex", "hired"))


def test_an_arc_or_a_move_against_the_other_is_refused(start):
    with pytest.raises(InputError, match='"sex" is in an earlier tier'):
        edits.require_arc(start.plan, start[GRAPH], ("hobby", "sex"))
    plan = edits.require_arc(start.plan, start[GRAPH], ("age", "hobby"))
    with pytest.raises(InputError, match="age → hobby would run backwards"):
        edits.with_tiers(
            plan, start.study, [["sex", "hobby"], ["age", "field", "grade"], ["hired"]]
        )


def test_an_order_lists_only_what_the_defaults_do_not_imply(start):
    tiers = [["sex"], ["age"], [], ["hobby", "field", "grade"], ["hired"]]
    assert edits.with_tiers(start.plan, start.study, tiers).order == (("age",),)
    assert edits.with_tiers(start.plan, start.study, start[GRAPH].tiers).order == ()


def test_a_mark_replaces_the_other_and_goes_with_its_arc(start):
    arc = ("sex", "field")
    plan = edits.mark_arc(edits.mark_arc(start.plan, arc, "justified"), arc, "suspect")
    assert (plan.justified_arcs, plan.suspect_arcs) == ((), (arc,))
    assert edits.remove_arc(plan, arc).suspect_arcs == ()


def test_an_arc_edit_repeats_no_test(start, monkeypatch):
    auditor = Auditor(start.study.table)
    auditor.run(start.plan)
    monkeypatch.delattr(independence.Tester, "statistics")
    result = auditor.run(edits.remove_arc(start.plan, ("grade", "hired")))
    assert set(result[GRAPH].arcs) == HIRING_ARCS - {("grade", "hired")}
