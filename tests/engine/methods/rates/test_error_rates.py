import pandas as pd

import fairdesk


def errors(source, **choices):
    found = fairdesk.audit(source, only=["rates"], **choices).to_dict()["error_rates"]
    return {next(iter(each["group"].values())): each for each in found}


def fraction(rate):
    return rate["count"], rate["of"]


def test_compas_gives_propublicas_counts(data):
    found = errors(
        data / "compas_raw.csv",
        decision="score_text",
        favourable=["Low"],
        protected=["race"],
        actual={"two_year_recid": "0"},
    )
    black, white = found["African-American"], found["Caucasian"]
    assert fraction(black["false_positive_rate"]) == (805, 1795)
    assert fraction(white["false_positive_rate"]) == (349, 1488)
    assert fraction(black["false_negative_rate"]) == (532, 1901)
    assert fraction(white["false_negative_rate"]) == (461, 966)


def test_predictive_values_blank_outcomes_and_empty_denominators():
    rows = [
        ("a", "no", "default", 6),
        ("a", "no", "repaid", 2),
        ("a", "yes", "default", 1),
        ("a", "yes", "repaid", 9),
        ("a", "no", "", 4),
        ("b", "yes", "repaid", 5),
    ]
    found = errors(
        pd.DataFrame(rows, columns=["group", "loan", "later", "n"]),
        decision="loan",
        favourable=["yes"],
        protected=["group"],
        count="n",
        actual={"later": "repaid"},
    )
    assert fraction(found["a"]["positive_predictive_value"]) == (6, 8)
    assert fraction(found["a"]["negative_predictive_value"]) == (9, 10)
    assert found["a"]["actual_unknown"] == 4
    assert found["b"]["false_negative_rate"]["value"] is None
