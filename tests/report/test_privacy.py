import re
from dataclasses import replace

import numpy as np
import openpyxl
import pytest
from scipy.optimize import linprog

import fairdesk
from fairdesk.engine.conditions import Condition
from fairdesk.engine.progress import Progress
from fairdesk.engine.stats.measure import Measure
from fairdesk.report.blocks import Bar, BarChart, Bullets, Heading, Paragraph, Row, Table
from fairdesk.report.charts.captions import with_captions
from fairdesk.report.document import assemble
from fairdesk.report.export import export_report
from fairdesk.report.messages import Vocabulary, Who, name, say, sentences
from fairdesk.report.numbers import Number
from fairdesk.report.privacy import Privacy
from fairdesk.report.privacy.suppression import suppress_in_families
from fairdesk.report.sections import SECTIONS
from tests.tables import HIRING, PAY, applicants

EVERY_SECTION = tuple((section.key, True) for section in SECTIONS)


def reported(result, **choices):
    reporting = replace(result.plan.reporting, sections=EVERY_SECTION, **choices)
    return replace(result, plan=replace(result.plan, reporting=reporting))


def blocks_of(result):
    document = assemble(result, Progress())
    return [*document.summary, *(block for part in document.parts for block in part.blocks)]


def with_three_others(decision, label="other"):
    """Large enough that the women's count is no other number in the report."""
    frame = applicants(2400, decision=decision)
    frame.loc[frame.index[frame.sex == "female"][:3], "sex"] = label
    return frame


@pytest.fixture(scope="module")
def hiring():
    frame = with_three_others("hired")
    frame["later"] = np.random.default_rng(7).choice(["well", "badly"], len(frame))
    return frame, fairdesk.audit(frame, **HIRING, justified=["grade"], actual={"later": "well"})


def numbers_in_workbook(result, folder):
    export_report(result, folder / "report.xlsx", Progress())
    sheets = openpyxl.load_workbook(folder / "report.xlsx")
    cells = [str(cell) for sheet in sheets for row in sheet.values for cell in row if cell]
    found = re.findall(r"[0-9][0-9,]*(?:\.[0-9]+)?", " ".join(cells))
    return {float(number.replace(",", "")) for number in found}


def range_left_open(totals, known, values, wanted):
    """The least and most that a reader can make of `wanted`, if no count is negative."""
    equations = np.array([*totals, *known], dtype=float)
    low, high = (
        linprog(sign * np.array(wanted, float), A_eq=equations, b_eq=equations @ values)
        for sign in (1, -1)
    )
    return low.fun, np.inf if high.fun is None else -high.fun


def test_no_section_prints_what_would_give_a_small_group_back(hiring, tmp_path):
    frame, result = hiring
    women = frame[frame.sex == "female"]
    hired = int((women.hired == "yes").sum())
    telltales = {len(women), len(frame) - len(women), hired, len(women) - hired, hired / len(women)}
    open_report = numbers_in_workbook(reported(result, smallest_cell=1), tmp_path)
    assert {len(women), hired} <= open_report
    assert not telltales & numbers_in_workbook(reported(result), tmp_path)


@pytest.mark.parametrize("label", ["other", ""])
def test_nor_does_a_pay_report_or_a_notice(label, tmp_path):
    frame = with_three_others("pay", label)
    frame["bonus"] = np.random.default_rng(1).choice([0, 500], len(frame))
    result = fairdesk.audit(
        frame,
        **PAY,
        only=["rates", "findings", "pay_transparency"],
        settings={"layouts.variable_pay": ["bonus"]},
    )
    pay = frame.pay.astype(float)
    telltales = {(frame.sex == "female").sum()}
    telltales |= {round(pay[frame.sex == sex].mean()) for sex in ("female", label)}
    women, rest = (pay[frame.sex == sex].mean() for sex in ("female", "male"))
    telltales |= {round(rest - women)}
    assert telltales <= set(
        map(round, numbers_in_workbook(reported(result, smallest_cell=1), tmp_path))
    )
    assert not telltales & set(map(round, numbers_in_workbook(reported(result), tmp_path)))
    assert not re.search(r"\b3 people", str(blocks_of(reported(result))))


@pytest.mark.parametrize("seed", range(6))
def test_every_count_of_every_group_together_fixes_no_small_one(seed):
    frame, generator = applicants(260, seed), np.random.default_rng(seed)
    frame["race"] = generator.choice(list("ABCDE"), 260, p=[0.5, 0.35, 0.1, 0.03, 0.02])
    frame["sex"] = generator.choice(["f", "m", "x"], 260, p=[0.3, 0.66, 0.04])
    result = fairdesk.audit(frame, **HIRING, only=["rates", "findings", "bias_audit"])
    sizes = frame.groupby(["sex", "race"]).size()
    known, withheld = [], []
    for table in (b for b in blocks_of(reported(result)) if isinstance(b, Table)):
        for row in table.rows if table.header[1:2] == ("People",) else ():
            labels = set(re.findall(r"\b[A-Efmx]\b", row.cells[0]))
            if labels and "there" not in table.rows[-1].cells[0]:
                vector = [labels <= set(leaf) for leaf in sizes.index]
                (withheld if row.cells[1].value is None else known).append(vector)
    assert known and min(np.array(known) @ sizes.values) >= 5
    small = [vector for vector in withheld if sizes.values @ vector < 5]
    assert small
    for vector in small:
        low, high = range_left_open([[1] * len(sizes)], known, sizes.values, vector)
        assert high - low >= 1.999


@pytest.mark.parametrize("seed", range(20))
def test_rows_and_columns_together_fix_no_hidden_cell(seed):
    people = np.random.default_rng(seed).choice([1, 2, 4, 7, 30, 80, 200, 500], 25)
    families = [(f"row {place // 5}", f"column {place % 5}") for place in range(25)]
    hidden = suppress_in_families(people, families, [False] * 25, 5, Progress())
    totals = [[name in own for own in families] for name in set().union(*families)]
    shown = [np.eye(25)[place] for place in range(25) if place not in hidden]
    assert shown
    for place in np.flatnonzero(people < 5):
        low, high = range_left_open(totals, shown, people, np.eye(25)[place])
        assert high - low >= 0.999


def test_two_tiny_cells_are_no_cover_for_each_other():
    hidden = suppress_in_families([1, 1, 0, 40, 90], [("all",)] * 5, [False] * 5, 5, Progress())
    assert hidden == {0, 1, 3}


def test_a_chart_hides_what_the_table_beside_it_hides(hiring):
    sizes = {"North": 90, "South": 40, "Isles": 2}
    rows = tuple(Row((area, Number(n, "count")), n, ("all",)) for area, n in sizes.items())
    bars = tuple(
        Bar(
            say("{area} ({n})", about=n, area=name(area), n=Number(n, "count")),
            0.5,
            people=n,
            families=("all",),
        )
        for area, n in sizes.items()
    )
    blocks = [BarChart("C", "D", "A", "percent", bars[:2]), Table("T", ("Area", "People"), rows)]
    [(chart, table)] = Privacy([blocks], hiring[1], Progress()).parts
    assert [str(row.cells[1]) for row in table.rows] == ["90", "withheld", "withheld"]
    assert [bar.value for bar in chart.bars] == [0.5, None] and "40" not in chart.bars[1].label


def test_sentences_and_whole_passages_about_very_few_are_withheld(hiring):
    kept = (Heading("Many"), Paragraph("Fine.", people=5))
    blocks = [
        Heading(Vocabulary.of(hiring[1]).label((("sex", "other"),))),
        Paragraph("Secret."),
        *kept,
        Paragraph("Secret.", people=4),
    ]
    [(first, *middle, last)] = Privacy([blocks], hiring[1], Progress()).parts
    assert tuple(middle) == kept and first == last and "fewer than 5" in first.text


def test_the_group_that_covers_keeps_rounded_figures_and_page_one_says_so(hiring):
    frame, result = hiring
    rate = (frame[frame.sex == "female"].hired == "yes").mean()
    summary = str(assemble(result, Progress()).summary)
    assert f"less often than men: about {rate:.0%}, against" in summary
    assert "Figures for women are rounded" in summary


def test_amounts_in_a_sentence_are_rounded_on_the_scale_of_pay():
    result = fairdesk.audit(with_three_others("pay"), **PAY, only=["rates"])
    words = Vocabulary.of(result)
    text = say(
        "In grade {grade}, {group} averaged {own}: {gap} less.",
        about=1200,
        grade=name("12345"),
        group=words.group((("sex", "female"),)),
        own=words.amount(38_191),
        gap=words.amount(Measure(435, (31, 746))),
    )
    assert public([Paragraph(text)], result)[0].text == (
        "In grade 12345, women averaged about 38,200: about 400 (95% interval 0 to 800) less."
    )


def test_a_figure_that_was_not_typed_is_never_printed(hiring):
    pasted = f"{say('It is {rate}.', about=3, rate=Number(0.667, 'percent'))} Fine."
    rows = (Row((pasted, pasted, Number(None, blank=pasted)), 900), Row((pasted,) * 3, 3))
    blocks = [
        Heading(pasted),
        Paragraph(sentences(say("Fine."), pasted)),
        Bullets((pasted,)),
        Table(pasted, (pasted,) * 3, rows, pasted),
        BarChart(pasted, pasted, pasted, "percent", (Bar(pasted, 0.5, text=pasted),)),
    ]
    assert "66.7" not in str(public(blocks, hiring[1]))


def test_the_short_report_hides_just_what_the_full_one_does(hiring):
    def rows(in_full):
        parts = assemble(hiring[1], Progress(), in_full).parts
        tables = (b for part in parts for b in part.blocks if isinstance(b, Table))
        return {(table.title, row) for table in tables for row in table.rows}

    assert rows(False) < rows(True) and "withheld" in str(rows(False))


def test_how_often_a_handful_of_decisions_proved_right_is_withheld():
    frame = applicants()
    frame["later"] = np.resize(["well", "badly"], len(frame))
    frame.loc[frame.race == "C", "hired"] = "no"
    frame.loc[frame.index[frame.race == "C"][:3], "hired"] = "yes"
    result = fairdesk.audit(frame, **HIRING, actual={"later": "well"}, only=["rates"])
    tables = (b for b in blocks_of(reported(result)) if isinstance(b, Table))
    [table] = (each for each in tables if each.title.endswith("proved right, by race"))
    [row] = (row for row in table.rows if row.cells[0] == "race: C")
    assert {str(cell) for cell in row.cells[1:]} == {"withheld"}


def test_single_people_appear_only_on_request(hiring):
    def personal(result):
        return [b for b in blocks_of(result) if isinstance(b, Table) and b.personal]

    assert not personal(reported(hiring[1], smallest_cell=1))
    assert personal(reported(hiring[1], individuals=True))


def test_nothing_is_withheld_where_no_group_is_small():
    result = fairdesk.audit(applicants(), **HIRING, only=["rates", "findings"])
    parts = {part.key: part.blocks for part in assemble(result, Progress(), in_full=True).parts}
    for section in (each for each in SECTIONS if each.key in ("findings", "rates")):
        assert parts[section.key] == with_captions(section.build(result), result)


def test_a_coarser_table_in_another_section_gives_no_small_cell_back():
    frame = applicants()
    northern = (frame.sex == "female") & (frame.district == "north")
    frame.loc[frame.index[northern][3:], "shift"] = "day"
    frame.loc[frame.index[northern][:3], "shift"] = "night"
    result = fairdesk.audit(
        frame,
        **HIRING,
        justified=["district", "shift"],
        only=["rates", "effects"],
        settings={"effects.partition": ["district"]},
    )

    def counts(smallest):
        blocks = blocks_of(reported(result, smallest_cell=smallest))
        tables = (b for b in blocks if isinstance(b, Table))
        rows = (row for b in tables if re.search("female|[Ww]omen", b.title) for row in b.rows)
        cells = (cell for row in rows if "north" in str(row.cells[0]) for cell in row.cells)
        return {cell.value for cell in cells if isinstance(cell, Number)}

    whole, rest = northern.sum(), northern.sum() - 3
    assert {3, whole, rest} <= counts(1)
    assert 3 not in counts(5) and not {whole, rest} <= counts(5)


def test_a_large_result_that_only_mentions_a_small_group_stays(hiring):
    where = Vocabulary.of(hiring[1]).where([Condition("sex", "!=", "other")])
    heading = Heading(say("Where {where}", about=2000, where=where))
    text = say("It is {rate}.", about=2000, rate=Number(0.314, "percent"))
    blocks = public([heading, Paragraph(text)], hiring[1])
    assert [block.text for block in blocks] == ["Where sex is not other", "It is about 31%."]


def public(blocks, result, **choices):
    """With the men quoted too, it is the women who cover for the three others."""
    men = Paragraph(say("Men.", about=Who(1200, (("sex", "male"),))))
    return Privacy([blocks, [men]], reported(result, **choices), Progress()).parts[0]


def test_a_message_is_rounded_by_its_values_and_its_conditions_are_spared(hiring):
    words = Vocabulary.of(hiring[1])
    text = say(
        "Where {where}, {rate:about} of {size} among {group}: {gap}, {times} times.",
        about=490,
        where=words.where([Condition("grade", ">", 3.5)]),
        group=words.group((("sex", "female"),)),
        rate=Number(0.314, "percent"),
        size=words.counted(490),
        gap=Number(-0.084, "points", (-0.112, 0.051)),
        times=Number(1.234, "ratio"),
    )
    [paragraph] = public([Paragraph(text)], hiring[1])
    assert paragraph.text.startswith("Where grade is 4 or more, about ")
    assert paragraph.text.endswith(
        "of [withheld] people among women: about −8 points (95% interval −12 to 6), "
        "about 1.23 times."
    )


def test_a_message_about_very_few_is_withheld_wherever_it_stands(hiring):
    secret = say("It is {rate}.", about=(900, 3), rate=Number(0.667, "percent"))
    bars = (Bar(secret, 0.5, people=900),)
    blocks = [
        Paragraph(sentences(say("Fine."), secret)),
        Bullets((secret,)),
        Table("T", (secret, "B"), (Row(("A", secret), 900), Row((secret, "B"))), secret),
        Table(secret, ("A",), ()),
        BarChart("C", secret, secret, "percent", bars, ((secret, 0.5),)),
        BarChart(secret, "D", "A", "percent", ()),
        Heading(secret),
    ]
    assert "66.7" not in str(public(blocks, hiring[1]))
    assert list(public(blocks, hiring[1], smallest_cell=3)) == blocks


@pytest.mark.parametrize("people", [Who(3), Who(700, (("sex", "female"),))])
def test_a_message_gives_way_to_its_wording_without_counts(people, hiring):
    text = say(
        "{n} left.", about=people, otherwise=say("Some left."), n=Number(people.people, "count")
    )
    assert public([Paragraph(sentences(text, say("So.")))], hiring[1])[0].text == "Some left. So."


def test_the_singular_does_not_give_a_withheld_count_away(hiring):
    women = Who(700, (("sex", "female"),))
    text = say("{count} were.", one="One was.", about=women, count=Number(1, "count"))
    assert (text, public([Paragraph(text)], hiring[1])[0].text) == ("One was.", "[withheld] were.")


def test_a_person_is_named_only_on_request(hiring):
    text = say("{who} lost.", who=Vocabulary.of(hiring[1]).individual(41))
    blocks = [Paragraph(text), Table("T", ("Who",), (Row((text,)),))]
    assert "42" not in str(public(blocks, hiring[1], smallest_cell=1))
    assert list(public(blocks, hiring[1], individuals=True)) == blocks


def test_a_line_across_a_chart_is_no_finer_than_its_rounded_bar(hiring):
    women = Vocabulary.of(hiring[1]).label((("sex", "female"),))
    bars = (Bar(women, 0.4137, people=1200),)
    [chart] = public([BarChart("C", "D", "A", "percent", bars, (("Mark", 0.33096),))], hiring[1])
    assert (chart.bars[0].value, chart.marks) == (0.41, (("Mark", 0.33),))


def test_a_small_groups_figures_go_even_where_its_size_was_not_given(hiring):
    words, rate = Vocabulary.of(hiring[1]), Number(0.667, "percent")
    others = (("sex", "other"),)
    blocks = [
        Paragraph(say("{group}: {rate}.", about=2400, group=words.group(others), rate=rate)),
        Table("T", ("Group", "Rate"), (Row((words.label(others), rate)),)),
        Table("T", ("People", "Rate"), (Row((Number(3, "count"), rate), 3),)),
    ]
    paragraph, named, bare = public(blocks, hiring[1])
    assert paragraph.text == "People whose sex is other: [withheld]."
    assert [str(cell) for cell in named.rows[0].cells] == ["sex: other", "withheld"]
    assert [str(cell) for cell in bare.rows[0].cells] == ["withheld", "withheld"]
