"""Privacy acts on typed values, so no figure may reach a report in any other way."""

import ast
import string
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.audit.catalogue import STAGES
from fairdesk.engine.plan.reporting import Words
from fairdesk.engine.progress import Progress
from fairdesk.jobs import hiring
from fairdesk.report.document import appendix, assemble
from fairdesk.report.messages.text import Message, Name, walk
from fairdesk.report.privacy.pieces import items_of, texts_of
from fairdesk.report.sections import IN_FULL, SECTIONS
from tests.tables import LENDING, applicants, redlined_postcodes

SOURCE = Path(fairdesk.__file__).parent
PARTS = (*(section.key for section in SECTIONS), "appendix", "page_one")


def audited(decision, seed, **choices):
    """Every name and value has a digit in it, so one that was pasted into a string shows too."""
    frame, generator = applicants(1200, seed, decision), np.random.default_rng(seed)
    frame.loc[frame.index[:3], "race"] = ""
    frame["later"] = generator.choice(["well", "badly"], len(frame))
    frame["bonus"] = generator.choice([0, 500], len(frame))
    for column in {"sex", "race", "district", "shift", "later", "hired"} & {*frame}:
        frame[column] = frame[column].where(frame[column] == "", frame[column] + "7")
    frame = frame.add_suffix(" 7")
    choices |= {"only": list(STAGES), "within": {"shift 7": "day7"}}
    result = fairdesk.audit(
        frame, decision=f"{decision} 7", protected=["sex 7", "race 7"], **choices
    )
    words = Words("clerk7", "clerk7s", unit="K7")
    return replace(
        result, plan=replace(result.plan, reporting=replace(result.plan.reporting, words=words))
    )


def in_steps():
    header, *rows = hiring._applications()
    frame = pd.DataFrame(rows, columns=header).assign(Age=lambda each: 25 + each.index % 40)
    frame[["Job", "Stage reached"]] += "7"
    return fairdesk.audit(
        frame.add_suffix(" 7"),
        decision="Stage reached 7",
        steps=["Applied7", "Screened7", "Interviewed7", "Hired7"],
        leave_out="Withdrew7",
        protected=["Sex 7", "Age 7"],
        pools="Requisition 7",
        by=["Job 7", "Applied on 7"],
        only=["rates", "steps", "adverse_impact", "pools", "age_cuts", "breakdown"],
    )


@pytest.fixture(scope="module")
def results():
    loans, census = redlined_postcodes(900)
    background = {"table": census, "column": "postcode"}
    return [
        in_steps(),
        audited(
            "hired",
            0,
            favourable=["yes7"],
            justified=["grade 7"],
            actual={"later 7": "well7"},
            score="grade 7",
            benchmark={"sex 7": {"female7": [0.6, 0.5]}},
        ),
        audited(
            "pay",
            1,
            better="higher",
            suspect=["district 7"],
            settings={"layouts.variable_pay": ["bonus 7"]},
        ),
        fairdesk.audit(loans.drop(columns="race"), **LENDING, background=background),
    ]


def blocks_of(key, result):
    if key == "page_one":
        reporting = replace(result.plan.reporting, smallest_cell=1)
        plan = replace(result.plan, reporting=reporting, job="other")
        brief = assemble(replace(result, plan=plan), Progress())
        return [*brief.summary, *(b for part in brief.parts for b in part.blocks)]
    if key == "appendix":
        parts = appendix.method(result, SECTIONS), appendix.choices(result, SECTIONS)
        return [*sum(parts, ()), *appendix.ledger(result), *appendix.provenance(result)]
    [section] = (each for each in SECTIONS if each.key == key)
    return [*section.build(result), *section.summary(result)]


def untyped(blocks):
    for block in blocks:
        for text in texts_of((block, *items_of(block))):
            for each in walk(text):
                plain = isinstance(each, str) and not isinstance(each, Message | Name)
                if plain and any(map(str.isdigit, each)):
                    yield each


@pytest.mark.parametrize("key", PARTS)
def test_no_plain_string_carries_a_figure_or_a_name_from_the_data(key, results):
    blocks = [block for result in results for block in blocks_of(key, result)]
    assert blocks or key == IN_FULL.key
    assert not set(untyped(blocks))


def calls(*functions):
    for path in sorted(SOURCE.rglob("*.py")):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        imports = (n for n in ast.walk(tree) if isinstance(n, ast.ImportFrom))
        ours = {a.name for n in imports if "report.messages" in (n.module or "") for a in n.names}
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ours & {*functions}:
                yield f"{path.relative_to(SOURCE)}:{node.lineno}", node


def wordings(node):
    """The literals that it chooses among, with None for anything else."""
    if isinstance(node, ast.IfExp):
        return wordings(node.body) + wordings(node.orelse)
    return [node.value if isinstance(node, ast.Constant) else None]


def test_every_template_is_a_literal_whose_fields_are_given():
    faults, seen = [], 0
    for place, call in calls("say"):
        given = {keyword.arg: keyword.value for keyword in call.keywords}
        for template in wordings(call.args[0]) + (wordings(given["one"]) if "one" in given else []):
            seen += 1
            if template is None:
                faults.append(f"{place} is put together")
                continue
            for _, field, form, _ in string.Formatter().parse(template):
                if field is not None and field not in given and None not in given:
                    faults.append(f"{place} lacks {field}")
                if form not in (None, "", "value", "about", "bare", "range"):
                    faults.append(f"{place} has the form {form}")
    assert seen and not faults


def test_no_figure_is_spelled_and_passed_off_as_a_name():
    def spells(node):
        if isinstance(node, ast.FormattedValue):
            return node.format_spec is not None
        return isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("spell", "percent")

    named = calls("name", "names", "Name", "category")
    assert not [place for place, call in named if any(map(spells, ast.walk(call)))]
