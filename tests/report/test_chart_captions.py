"""What a report does with a chart before it prints it."""

from dataclasses import replace

import pytest

import fairdesk
from fairdesk.engine.progress import Progress
from fairdesk.report.blocks import (
    Bar,
    Chart,
    Cloud,
    CurveChart,
    DotChart,
    ScatterChart,
    TrendChart,
)
from fairdesk.report.charts import chart_svg
from fairdesk.report.charts.captions import UNSAID, with_captions
from fairdesk.report.document import assemble
from fairdesk.report.messages import say
from fairdesk.report.numbers import rate
from fairdesk.report.privacy import Privacy
from tests.tables import HIRING, applicants


@pytest.fixture(scope="module")
def result():
    return fairdesk.audit(applicants(), **HIRING, only="rates")


def reporting(result, chosen):
    return replace(result, plan=replace(result.plan, reporting=chosen))


def charts_of(result):
    document = assemble(result, Progress())
    every = (*document.summary, *(block for part in document.parts for block in part.blocks))
    return [block for block in every if isinstance(block, Chart)]


def test_every_chart_has_a_source_line_and_takes_the_analysts_wording(result):
    usual = charts_of(result)
    assert usual and all(chart.source.startswith("Source: ") for chart in usual)
    chosen = replace(result.plan.reporting, source="HR records, 2026")
    for place, chart in enumerate(usual):
        chosen = chosen.with_caption(chart.key, f"3 in 10, <b>{place}", "Own" if not place else "")
    worded = charts_of(reporting(result, chosen))
    assert [chart.title for chart in worded] == [f"3 in 10, <b>{at}" for at in range(len(usual))]
    assert [chart.source for chart in worded] == ["Own", *["HR records, 2026"] * (len(usual) - 1)]


@pytest.mark.parametrize(
    ("kind", "own"),
    [(DotChart, {}), (TrendChart, {}), (CurveChart, {"x_axis": "X", "x_style": "amount"})],
)
def test_a_point_about_too_few_is_withheld_and_so_is_one_that_would_give_it_back(result, kind, own):
    bars = tuple(
        Bar(label, value, (value - 0.1, value + 0.1), "", False, people, ("all",), at=people)
        for label, value, people in (("A", 0.333, 3), ("B", 0.45, 40), ("C", 0.6, 500))
    )
    chart = kind("T", "D", "A", "percent", bars, **own)
    [[public]] = Privacy([[chart]], result, Progress()).parts
    assert type(public) is kind and public.key == chart.key
    assert [(bar.value, bar.interval) for bar in public.bars[:2]] == [(None, None)] * 2
    assert public.bars[2].value == 0.6 and "withheld" in chart_svg(public)


def test_a_chart_of_single_people_is_printed_only_on_request(result):
    chart = ScatterChart("T", "D", "X", "Y", "amount", "amount", (Cloud("All", (1.0,), (2.0,)),))
    asked = reporting(result, replace(result.plan.reporting, individuals=True))
    assert Privacy([[chart]], result, Progress()).parts == [()]
    assert Privacy([[chart]], asked, Progress()).parts == [(chart,)]


@pytest.mark.parametrize(("people", "title"), [(300, "Only 25.0% were hired"), (4, "Share hired")])
def test_the_point_is_the_title_unless_it_is_about_too_few(result, people, title):
    point = say("Only {share} were hired", about=people, otherwise=UNSAID, share=rate(0.25))
    chart = DotChart("Share hired", "D", "A", "percent", (), point=point)
    [public] = with_captions(Privacy([[chart]], result, Progress()).parts[0], result)
    assert public.title == title
    assert "Share hired" in chart_svg(public) and ("25.0%" in chart_svg(public)) == (people > 4)
