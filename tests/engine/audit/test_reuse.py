"""A rerun skips the work that a change leaves alone, and gives what a first run would."""

import random
from contextlib import suppress
from dataclasses import replace

import pytest

import fairdesk
from fairdesk.choices import plan_from
from fairdesk.engine.audit import runner
from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.cache import Cache, CacheSlot
from fairdesk.engine.errors import Cancelled
from fairdesk.engine.methods.effects import comparing
from fairdesk.engine.methods.findings import search
from fairdesk.engine.methods.graph import GRAPH, independence
from fairdesk.engine.methods.graph.edits import remove_arc
from fairdesk.engine.methods.individuals import stage as individuals
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.report.document import appendix
from tests.tables import HIRING, PAY, applicants

REUSING = ["findings", "effects", "individuals"]
SETTINGS = {
    "findings.max_conditions": (0, 1, 2),
    "effects.tau": (0.01, 0.2),
    "effects.partition": (None, ("grade",)),
    "individuals.k": (None, 7),
    "individuals.threshold": (0.1, 0.3),
    "individuals.most": (None, 100),
    "individuals.distance": ("causal", "luong"),
    "graph.test": ("chi-square", "g-squared"),
}


def begin(choices=HIRING):
    frame = applicants(decision=choices["decision"], missing=0.02)
    table = fairdesk.audit(frame, **choices, only=["rates"]).study.table
    auditor, plan = Auditor(table), plan_from(choices | {"only": REUSING}, Plan())
    return auditor, auditor.run(plan)


def changes(result, rng):
    """Each takes a plan to another."""
    for column in result.study.ordinary:
        for role in ("justified", "suspect"):
            yield lambda plan, name=column.name, role=role: plan.with_role(name, role)
    for name, values in SETTINGS.items():
        for value in values:
            yield lambda plan, name=name, value=value: plan.with_setting(name, value)
    for label in result.study.grouping("race").labels[:3]:
        yield lambda plan, label=label: replace(plan, reference=(("race", label),))
    for arc in rng.sample(result[GRAPH].arcs, 2):
        yield lambda plan, arc=arc: remove_arc(plan, arc)


@pytest.mark.parametrize("choices", [HIRING, PAY], ids=["categories", "numeric"])
def test_after_any_changes_a_rerun_gives_the_same_bytes_as_a_first_run(choices):
    auditor, result = begin(choices)
    rng, plan = random.Random(0), result.plan
    every = list(changes(result, rng))
    for change in rng.sample(every, len(every)):
        plan = change(plan)
        again = auditor.run(plan)
        assert not again.failures
        assert again.to_json() == Auditor(auditor.table).run(plan).to_json()


def test_a_cancelled_run_leaves_nothing_that_spoils_the_next():
    first, result = begin()
    auditor = Auditor(first.table)
    for share in (0.1, 0.3, 0.5, 0.7, 0.9):
        progress = Progress(lambda _, done, share=share: done > share and progress.cancel())  # noqa: B023
        with suppress(Cancelled):
            auditor.run(result.plan, progress)
        progress.cancel()
    changed = result.plan.with_role("grade", "justified")
    assert auditor.run(changed).to_json() == Auditor(first.table).run(changed).to_json()


def forbid(monkeypatch, *steps):
    for owner, name in steps:
        monkeypatch.setattr(owner, name, lambda *_, name=name: pytest.fail(f"{name} was repeated"))


def test_a_changed_role_repeats_no_search_for_direct_gaps_and_no_matching(monkeypatch):
    auditor, result = begin()
    assert "grade" in result[GRAPH].parents("hired")
    forbid(
        monkeypatch,
        *((search, "DirectSearch"), (search, "features_of")),
        *((comparing, "partition"), (individuals, "situation_test")),
    )
    again = auditor.run(result.plan.with_role("grade", "justified"))
    assert again.is_complete and not again.failures
    assert again.to_dict()["decomposition"] != result.to_dict()["decomposition"]


def test_a_removed_arc_repeats_no_test_that_was_made(monkeypatch):
    auditor, result = begin()
    forbid(monkeypatch, (independence.Tester, "statistics"), (search, "Decomposer"))
    again = auditor.run(remove_arc(result.plan, ("grade", "hired")))
    assert not again.failures and "grade" not in again[GRAPH].parents("hired")


def test_a_cache_slot_keeps_what_was_used_last():
    cache, slot, made = Cache(), CacheSlot(room=2), []
    for key in "abacab":
        assert cache.get(slot, key, lambda key=key: made.append(key) or key) == key
    assert made == list("abcb")
    assert cache.get(CacheSlot(room=2), "a", lambda: "its own") == "its own"


def test_quick_stages_come_first_and_then_the_longest_chains(monkeypatch):
    monkeypatch.setattr(runner, "MOST_THREADS", 1)
    table = fairdesk.audit(applicants(200), **HIRING, only=["rates"]).study.table
    order = list(Auditor(table).run(plan_from(HIRING, Plan())).finished)
    assert order[:5] == ["answer", "rates", "bias_audit", "findings", "graph"]


def test_the_level_of_the_saved_table_reruns_nothing_and_is_still_reported():
    first = fairdesk.audit(applicants(200), **HIRING, only=["proxies"])
    auditor = Auditor(first.study.table)
    auditor.run(first.plan)
    result = auditor.recall(first.plan.with_setting("obscuring.level", 0.5))
    assert result.is_complete
    rows = appendix.choices(result, ())[-1].rows
    assert [row.cells[1] for row in rows if row.emphasised] == ["obscuring.level"]
