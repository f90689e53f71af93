"""Short ways to run the effects on small tables."""

import pandas as pd

import fairdesk

# Applicants and acceptance rates: maths women, maths men, biology women, biology men.
TABLE_1 = {
    "I": [(800, 0.22), (200, 0.20), (200, 0.42), (800, 0.40)],
    "II": [(200, 0.15), (800, 0.26), (800, 0.35), (200, 0.44)],
    "III": [(800, 0.26), (200, 0.15), (200, 0.35), (800, 0.44)],
}
CHOICES = {
    "decision": "ok",
    "favourable": ["yes"],
    "protected": ["sex"],
    "reference": {"sex": "m"},
    "count": "n",
}


def counts(cells, columns=("dept",)):
    """A table of counts from (*values, sex, people, rate) cells."""
    lines = []
    for *values, people, rate in cells:
        favoured = round(people * rate)
        lines += [(*values, "yes", favoured), (*values, "no", people - favoured)]
    return pd.DataFrame(lines, columns=[*columns, "sex", "ok", "n"])


def admissions(case):
    places = [(dept, sex) for dept in ("maths", "biology") for sex in "fm"]
    return counts([(*place, *cell) for place, cell in zip(places, TABLE_1[case], strict=True)])


def audited(frame, stage="effects", partition=None, settings=None, **choices):
    settings = {"effects.partition": partition, **(settings or {})}
    chosen = CHOICES | {"count": "n" if "n" in frame else None} | choices
    return fairdesk.audit(frame, only=[stage], settings=settings, **chosen)


def effect(frame, stage="effects", **choices):
    return audited(frame, stage, **choices).to_dict()[stage][0]
