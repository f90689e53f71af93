"""Each job's declaration is sound, and its example shows what it promises."""

import io

import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.audit.catalogue import STAGES
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import make_table, source_from_text
from fairdesk.jobs import JOBS, job_named
from fairdesk.jobs.applying import set_up
from fairdesk.report.messages import Vocabulary
from fairdesk.report.sections import SECTIONS


def audited(name, only="findings"):
    example = job_named(name).examples[0]
    actual = dict([example.plan.actual]) if example.plan.actual else None
    choices = {**example.choices, "actual": actual, "only": only}
    return fairdesk.audit(pd.read_csv(io.StringIO(example.csv())), **choices)


def from_nothing(text, job):
    source = source_from_text(text, "table", Plan().reading, Progress())
    table = make_table(source, (), Progress())
    return set_up(source, table, Plan(job=job), Progress(), from_nothing=True)[1]


@pytest.mark.parametrize("job", JOBS, ids=lambda job: job.name)
def test_a_job_names_only_what_exists(job):
    assert set(job.stages) <= set(STAGES)
    assert set(job.outline) <= {section.key for section in SECTIONS}
    assert {example.plan.job for example in job.examples} == {job.name}


@pytest.mark.parametrize("name", ["pay", "hiring", "layoffs", "lending", "stops", "scores"])
def test_a_job_would_guess_its_own_example(name):
    example = job_named(name).examples[0]
    plan, meant = from_nothing(example.csv(), name), example.plan
    outcome = ("decision", "favourable", "better")
    assert plan.narrowed(outcome) == meant.narrowed(outcome)
    assert set(plan.protected) == set(meant.protected)


@pytest.mark.parametrize(
    ("name", "group", "later"),
    [
        ("pay", {"Sex": "Female"}, ()),
        ("hiring", {"Sex": "Female"}, ("Start pay",)),
        ("layoffs", {"Age": "40 and over"}, ("Severance",)),
        ("stops", {"Race": "Black"}, ()),
        ("scores", {"Race": "Black"}, ()),
    ],
)
def test_an_example_s_first_finding_is_its_story(name, group, later):
    result = audited(name)
    assert result.to_dict()["findings"][0]["group"] == group
    assert result.plan.later == later


def test_a_job_s_words_give_way_to_the_data_s_unless_those_mislead():
    words = {name: Vocabulary.of(audited(name, "rates")) for name in ("layoffs", "stops")}
    assert (words["layoffs"].people, words["layoffs"].bad) == ("employees", "laid off")
    assert words["stops"].bad == "searched"


def test_a_table_of_counts_is_recognised():
    assert (
        from_nothing("Sex,Admitted,Freq\nF,yes,5\nF,no,7\nM,yes,9\nM,no,4\n", "other").count
        == "Freq"
    )
