"""The answer reaches the analyst before any other stage takes a core."""

from fairdesk.choices import plan_from
from fairdesk.engine.audit.runner import Auditor
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.table import make_table, open_source
from tests.tables import HIRING, applicants


def test_nothing_runs_beside_the_answer():
    table = make_table(open_source(applicants(), Plan().reading, Progress()), (), Progress())
    plan = plan_from(HIRING | {"only": ["rates", "rule_list", "answer"]}, Plan())
    labels, finished = [], []
    progress = Progress(lambda label, _: labels.append(label))
    Auditor(table).run(plan, progress, lambda result: finished.append(list(result.finished)))
    assert finished[1] == ["answer"]
    assert len(finished[-1]) == 3
    assert {label for label in labels if ANSWER.title in label} == {ANSWER.title}
