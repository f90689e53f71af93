import pandas as pd
import pytest

import fairdesk
from fairdesk.report.export import summary_text

CHOICES = {
    **{"decision": "searched", "favourable": "no", "protected": "race", "count": "n"},
    **{"actual": {"found": "no"}, "reference": {"race": "White"}, "only": "outcome_test"},
}


def counted(rows, unsearched=""):
    """From rows of a place, a group, stops, searches and hits."""
    split = [
        (place, race, *kind)
        for place, race, stops, searches, hits in rows
        for kind in (
            ("no", unsearched, stops - searches),
            ("yes", "no", searches - hits),
            ("yes", "yes", hits),
        )
    ]
    return pd.DataFrame(split, columns=["place", "race", "searched", "found", "n"])


@pytest.mark.parametrize(
    ("searches", "hits", "verdict"),
    [
        (800, 160, "against group"),
        (200, 100, "against reference"),
        (800, 400, "inconclusive"),
        (200, 20, "inconclusive"),
        (410, 60, "inconclusive"),
        (800, 230, "inconclusive"),
        (0, 0, "inconclusive"),
    ],
)
def test_it_concludes_only_from_more_searches_with_fewer_hits(searches, hits, verdict):
    frame = counted([("a", "White", 4000, 400, 120), ("a", "Black", 4000, searches, hits)])
    [found] = fairdesk.audit(frame, **CHOICES).to_dict()["outcome_test"]
    assert (found["verdict"], found["chosen_rate"]) == (verdict, searches / 4000)
    assert found["hit_rate"] == (hits / searches if searches else None)


@pytest.mark.parametrize("unsearched", ["", "no"])
def test_those_not_searched_give_no_error_rates(unsearched):
    rows = [("a", "White", 4000, 400, 120), ("a", "Black", 4000, 800, 160)]
    choices = CHOICES | {"only": ["answer", "rates", "outcome_test"]}
    text = " ".join(summary_text(fairdesk.audit(counted(rows, unsearched), **choices)).split())
    assert "Black people were searched on weaker grounds" in text
    assert "nevertheless" not in text


def test_the_open_policing_counties_by_signs(data):
    counts = pd.read_csv(data / "open_policing_counties.csv")
    counts["place"] = counts.state + counts.location_variable.astype(str)
    counts["race"] = counts.driver_race.str.removesuffix(" drivers")
    rows = counts[["place", "race", "num_stops", "num_searches", "num_hits"]].values
    black = fairdesk.audit(counted(rows), **CHOICES, by="place").to_dict()["outcome_test"][0]
    expected = {"against group": 194, "against reference": 11, "inconclusive": 153}
    assert black["places"] == [{"column": "place", **expected}]


def test_hartford_needs_no_choice_but_its_job(data):
    result = fairdesk.audit(data / "hartford_stops.csv", job="stops", only="outcome_test")
    every = result.to_dict()["outcome_test"]
    black = next(each for each in every if each["group"] == {"subject_race": "black"})
    assert [black[key] for key in ("n", "chosen", "hits")] == [7185, 2048, 37]
    assert [black[f"reference_{key}"] for key in ("n", "chosen", "hits")] == [6110, 1713, 21]
    assert black["verdict"] == "inconclusive"
