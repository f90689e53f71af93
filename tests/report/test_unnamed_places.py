"""A report of stops names no officer or precinct unless it is asked to."""

import re

import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.engine.plan.reporting import Reporting
from fairdesk.engine.progress import Progress
from fairdesk.report.document import assemble

OFFICERS = ("Quill", "Rook", "Sable", "Thorne", "Umber")
STOPS = {
    "job": "stops",
    "decision": "searched",
    "favourable": "no",
    "protected": "race",
    "reference": {"race": "White"},
    "by": ["officer", "precinct"],
}


def stops(rows=2000):
    rng = np.random.default_rng(5)
    officer, race = rng.choice(OFFICERS, rows), rng.choice(["Black", "White"], rows)
    searched = rng.random(rows) < 0.15 + 0.5 * ((officer == "Quill") & (race == "Black"))
    made = {"officer": officer, "race": race, "searched": np.where(searched, "yes", "no")}
    return pd.DataFrame(made | {"precinct": rng.choice(["Eastgate", "Westgate"], rows)})


def printed(**choices):
    return repr(assemble(fairdesk.audit(stops(), **STOPS | choices), Progress(), in_full=True))


def test_no_part_of_the_whole_report_has_a_name():
    text = printed()
    assert not re.findall("|".join((*OFFICERS, "Eastgate", "Westgate")), text)
    assert "in unnamed officer A (" in text and "unnamed officer E" in text


@pytest.mark.parametrize("officers", ["Quill", ["Quill", "Rook"]])
def test_nor_has_a_report_that_is_filtered_to_an_officer(officers):
    text = printed(where={"officer": officers}, by="precinct", only="answer")
    assert "Quill" not in text and "Rook" not in text and "unnamed officer A" in text


@pytest.mark.parametrize("pools", [["officer"], ["precinct", "officer"]])
def test_nor_has_a_table_of_pools(pools):
    text = printed(pools=pools, only=["pools", "breakdown"])
    assert "pool by pool" in text and not re.findall("|".join((*OFFICERS, "Eastgate")), text)


def test_they_are_named_on_request_and_in_other_jobs():
    assert "in Quill (" in printed(only="breakdown", reporting=Reporting(name_places=True))
    assert "in Quill (" in printed(only="breakdown", job="other")
