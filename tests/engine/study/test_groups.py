import json

import numpy as np
import pandas as pd
import pytest

import fairdesk
from fairdesk.cli import main
from fairdesk.engine.conditions import Condition
from fairdesk.engine.plan.quoting import quoted
from fairdesk.engine.table.inference.refusals import no_answer
from tests.tables import write_csv

CHOICES = {"decision": "hired", "favourable": "yes", "only": "rates"}
REFUSALS = """I don't wish to answer; I don’t want to say; Prefer not to say; PREFER_NOT_TO_DISCLOSE
Decline to self-identify; I choose not to disclose; Would rather not say; Refused; Did not answer
Not recorded; No response; Unknown/Not reported; Race unknown; Sex Not Available; Don't know; UNK
Information not provided by applicant; 9 - Not stated; Undeclared; Opted out; PNTS; --; k. A.
keine Angabe; Möchte ich nicht angeben; Ich möchte keine Angabe machen; weiß nicht
Zeg ik liever niet
Wil niet zeggen; onbekend; Je ne souhaite pas répondre; Préfère ne pas le dire; Non renseigné
Ne se prononce pas; Prefiero no decirlo; No sabe / No contesta; NS/NC; Sin especificar
Prefiro não responder; Não informado; Preferisco non rispondere; Non dichiarato; Vill inte uppge
Ønsker ikke at oplyse; Foretrekker å ikke svare; Ukjent; En halua kertoa; Wolę nie podawać
Odmowa odpowiedzi; Brak danych; Nechci uvést; Nem kívánok válaszolni; Prefer să nu răspund
Δεν απαντώ; Предпочитаю не отвечать"""
ANSWERS = """Not Hispanic or Latino; I am not a protected veteran; No, I don't have a disability
Non-binary; Prefer to self-describe; No religion; None; Other; X; divers; Two or More Races; No; NA
I do not identify as transgender; Not listed; Sans religion; keine; Never married; <25; +; ♀"""


def listed(text):
    return text.replace("\n", "; ").split("; ")


def hiring(name, shares):
    """100 people for each value, of whom so many are hired."""
    rows = [(v, "yes" if i < good else "no") for v, good in shares.items() for i in range(100)]
    return pd.DataFrame(rows, columns=[name, "hired"])


def grouping(frame, **choices):
    result = fairdesk.audit(frame, **CHOICES, protected=frame.columns[0], **choices)
    return result.study.groupings[0], "\n".join(notice.message for notice in result.notices)


def unknown(found):
    return [found.labels[code] for code in found.unknown]


def test_refusals_are_recognised_and_answers_are_not():
    assert [text for text in listed(REFUSALS) if no_answer(text) != "yes"] == []
    assert [text for text in listed(ANSWERS) if no_answer(text) != "no"] == []


def test_refusals_never_set_the_highest_rate():
    frame = hiring("sex", {"F": 45, "M": 50, "Möchte ich nicht sagen": 90, "Not asked": 80, "": 95})
    found, said = grouping(frame)
    assert unknown(found) == ["Möchte ich nicht sagen", "Not asked", "Unknown"]
    assert f"--known {quoted('sex=Not asked')}" in said
    rates = fairdesk.audit(frame, **CHOICES, protected="sex").to_dict()["rates"]
    assert rates[0]["impact_ratio"] == pytest.approx(0.9)


@pytest.mark.parametrize("value", ["U", "Other/unknown", "Ég vil ekki svara"])
def test_a_possible_refusal_is_asked_about_until_it_is_settled(value):
    frame = hiring("sex", {"Female": 40, "Male": 50, value: 90})
    found, said = grouping(frame)
    assert (unknown(found), f'"{value}" may stand for no answer' in said) == ([], True)
    assert "--unknown" in said
    found, said = grouping(frame, unknown={"sex": value})
    assert (unknown(found), "may stand" in said) == ([value], False)
    found, said = grouping(frame, known={"sex": value})
    assert (unknown(found), "may stand" in said) == ([], False)


def test_the_command_line_adds_to_and_takes_from_the_unknown_values(tmp_path, capsys):
    file = write_csv(
        hiring("race", dict.fromkeys(["A", "B", "C", "Refused", "Missing"], 50)), tmp_path
    )
    options = "--decision hired --favourable yes --protected race --only rates --json -"
    options += " --unknown race=c --known race=Missing --unknown race=D"
    assert main(["audit", str(file), *options.split()]) == 0
    out, err = capsys.readouterr()
    marked = [each["group"]["race"] for each in json.loads(out)["rates"] if each["unknown"]]
    assert marked == ["C", "Refused"]
    assert 'has no value "D"' in err


def test_a_number_that_counts_as_unknown_joins_no_band():
    found, _ = grouping(
        hiring("age", dict.fromkeys([*range(20, 90, 5), 99], 50)), unknown={"age": 99}
    )
    assert dict(zip(found.labels, found.people.tolist(), strict=True)) == {
        "under 40": 400,
        "40 and over": 1000,
        "Unknown": 100,
    }


@pytest.mark.parametrize(
    ("choices", "cause"),
    [
        ({"unknown": {"sex": ["F", "M"]}}, "Every value"),
        ({"unknown": {"hired": "no"}}, "not protected"),
        ({"unknown": {"sex": "F"}, "known": {"sex": "F"}}, "both known and unknown"),
    ],
)
def test_unknown_values_that_make_no_sense_are_refused(choices, cause):
    with pytest.raises(fairdesk.InputError, match=cause):
        grouping(hiring("sex", {"F": 40, "M": 50}), **choices)


@pytest.mark.parametrize(
    ("name", "values", "banded"),
    [
        ("ethnicity", range(1, 19), False),
        ("race_num", range(1, 11), False),
        ("country_of_birth", range(100, 700, 10), False),
        ("V7", [1, 2, 3, 4, 5, 11, 12, 13, 41, 42], False),
        ("age_group", range(1, 12), False),
        ("age", range(20, 32), True),
        ("Alter", range(18, 66, 4), True),
        ("Column 2", range(18, 40), True),
        ("AGEP", range(18, 80), True),
        ("years_in_country", range(12), True),
        ("minority", np.arange(12) / 4, True),
    ],
)
def test_only_a_quantity_is_banded(name, values, banded):
    found, said = grouping(hiring(name, dict.fromkeys(values, 50)))
    assert len(found.labels) == (2 if banded else len(values))
    assert ("in bands" if banded else "taken for codes") in said


@pytest.mark.parametrize("count", [10**12, 3e15, 1e18])
def test_a_count_beyond_all_people_is_called_too_large(count):
    frame = pd.DataFrame({"sex": list("FFMM"), "hired": ["yes", "no"] * 2, "n": [5, 7, 9, count]})
    with pytest.raises(fairdesk.InputError, match="more people than there are"):
        grouping(frame, count="n")


def test_a_filter_may_name_an_age_that_is_read_as_missing():
    frame = hiring("age", {"<25": 40, "25-34": 50, "8888": 20})
    found, _ = grouping(frame, where=[Condition("age", "!=", "8888")])
    assert found.labels == ("25-34", "<25")
