"""Which protected trait a column holds, by its name or its values."""

import re
from typing import Literal

from fairdesk.engine.table.inference.names import words_of
from fairdesk.engine.table.inference.spellings import SYNONYMS
from fairdesk.engine.table.model import Column

Topic = Literal["sex", "race", "ethnicity", "age"]
WOMEN, MEN = SYNONYMS[:2]
HISPANIC = r"hisp\w*|latin[oaxe]s?"
MINORITIES = rf"black|afam|african|asian|minority|nonwhite|{HISPANIC}"
_TOPICS: dict[Topic, str] = {
    "sex": r"sex|gender|geschlecht|sexe|sexo|female|male|woman|women",
    "ethnicity": rf"ethnic\w*|{HISPANIC}",
    "race": rf"race|white|caucasian|{MINORITIES}",
    "age": r"age|agecat|agesq|alter|âge|edad|birth|born|birthyear|yob",
}
# With any other word, the trait may be an officer's, a district's or a building's.
_OF_THE_PERSON = re.compile(
    r"applicant|co|borrower|subject|employee|candidate|driver|person|worker|student"
    r"|derived|self|reported|observed|perceived|recorded|legal|identity|eeo|is|of|or|and|in|non"
    r"|cat|category|group|band|range|bracket|code|label|text|desc|flag|binary|raw|american"
    r"|above|over|under|plus|years?|yrs|months|sq|squared|\d+"
)


def topic_of_name(name: str) -> Topic | None:
    """Only where the name says that it is the person's own trait."""
    words = words_of(name.partition("(")[0]).split()
    own = [word for word in words if not _OF_THE_PERSON.fullmatch(word)]
    found = [
        next((topic for topic, pattern in _TOPICS.items() if re.fullmatch(pattern, word)), None)
        for word in own
    ]
    return None if not found or None in found else found[0]


def topic_of(column: Column) -> Topic | None:
    """For a column that is known to be protected."""
    if named := topic_of_name(column.name):
        return named
    labels = {label.casefold() for label in column.labels[:100]}
    if labels & WOMEN and labels & MEN:
        return "sex"
    if sum(bool(re.match(_TOPICS["race"], label)) for label in labels) > 1:
        return "race"
    words = words_of(column.name).split()
    return next((t for t, p in _TOPICS.items() if any(re.fullmatch(p, w) for w in words)), None)
