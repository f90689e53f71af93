"""Links from a rule or a context to what else concerns the same people."""

from collections.abc import Iterator
from functools import partial

from fairdesk.engine.methods.expansion import Context
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.methods.findings.relevance import finding_about
from fairdesk.engine.methods.graph import GRAPH
from fairdesk.engine.result import Result
from fairdesk.ui.session import Focus, Session
from fairdesk.ui.widgets.basics import Action


def focus_of(result: Result, context: Context) -> Focus:
    """The group that the context works against, and the columns that it runs through."""
    good = result.study.outcome.good_classes[context.outcome]
    group = tuple(
        (tie.group if (tie.shares[0] > tie.shares[1]) != good else tie.reference)[0]
        for tie in context.ties
    )
    columns = tuple(dict.fromkeys(each.column for each in context.conditions))
    return Focus(group, columns=columns)


def onward(session: Session, result: Result, context: Context) -> Iterator[Action]:
    if not context.confirmed:
        return
    focus, findings = focus_of(result, context), result.get(FINDINGS)
    if findings and finding_about(findings.findings, focus.group, (), focus.columns) is not None:
        yield "The finding", partial(session.navigate, "findings", focus)
    if GRAPH in result.stages:
        yield "Path in the graph", partial(session.navigate, "graph", focus)
