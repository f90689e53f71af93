"""What to call a group. Only a label whose meaning is beyond doubt is reworded."""

import re
from collections.abc import Mapping, Sequence

from fairdesk.engine.conditions import Group
from fairdesk.engine.plan.reporting import Words
from fairdesk.report.words import listing, words_in

_WOMEN = {"f", "female", "females", "woman", "women"}
_MEN = {"m", "male", "males", "man", "men"}
_INITIALS = {"W": "White", "B": "Black", "H": "Hispanic"}
_ORIGIN = (
    "white|black|asian|hispanic|latin[oax]|caucasian|african|american|indian|native|alaskan?|"
    "hawaiian|pacific|islander|indigenous|aboriginal|arab|chinese|multiracial|roma"
)
_ORIGINS = re.compile(rf"((non|or other|{_ORIGIN})( or | and |[ /-]))*({_ORIGIN})", re.IGNORECASE)
_AGES = re.compile(r"\d+( and over| to under \d+|\s?(-|–|to)\s?\d+|\+)|(under|over) \d+")


def group_phrase(
    group: Group, labels: Mapping[str, Sequence[str]], chosen: Words
) -> tuple[str, bool]:
    """Such as "Black women aged 40 and over", and whether it quotes no column."""
    given = {(column, label): word for column, label, word in chosen.groups if word}
    before, nouns, after, quoted = [], [], [], []
    for column, label in group:
        topic, every = set(words_in(column)), labels.get(column, ())
        if (own := given.get((column, label), "")).endswith(people := f" {chosen.people}"):
            # So that "Hispanic applicants" and "women" make "Hispanic women".
            before.append(own.removesuffix(people))
        elif own:
            nouns.append(own)
        elif topic & {"sex", "gender"} and (noun := _sex(label, every)):
            nouns.append(noun)
        elif topic & {"race", "ethnicity", "ethnic"} and (origin := _origin(label, every)):
            before.append(origin)
        elif "age" in topic and (ages := _ages(label)):
            after.append(ages)
        else:
            quoted.append(f"{dict(chosen.columns).get(column) or column} is {label}")
    noun, *also = nouns or [chosen.people or "people"]
    after += [f"who are also {listing(also)}"] if also else []
    after += [f"whose {listing(quoted)}"] if quoted else []
    return " ".join([*before, noun, *after]), not quoted


def _sex(label: str, every: Sequence[str]) -> str:
    """Two labels must not get one name, and M beside H is Spanish for a woman."""
    folded = [each.lower() for each in every]
    if label.lower() == "m" and not _WOMEN.intersection(folded):
        return ""
    for spellings, noun in ((_WOMEN, "women"), (_MEN, "men")):
        if label.lower() in spellings and sum(each in spellings for each in folded) <= 1:
            return noun
    return ""


def _origin(label: str, every: Sequence[str]) -> str:
    if label in _INITIALS and {"W", "B"} <= set(every) <= {*"WBHAOU", "Unknown"}:
        return _INITIALS[label]
    if not _ORIGINS.fullmatch(label) or sum(e.lower() == label.lower() for e in every) > 1:
        return ""
    if label.islower() or label.isupper():
        return label.title().replace(" Or ", " or ").replace(" And ", " and ")
    return label


def _ages(label: str) -> str:
    text = label.lower().replace("greater than", "over").replace("less than", "under")
    if not _AGES.fullmatch(text):
        return ""
    return f"aged {text.replace(' - ', ' to ')}" if text[0].isdigit() else text
