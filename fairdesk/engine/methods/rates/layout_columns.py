"""Which protected columns a legal layout takes for sex and for race."""

import re

from fairdesk.engine.plan.questions import option
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs
from fairdesk.engine.study import Grouping
from fairdesk.engine.wording import listing

SEX: Setting[str | None] = Setting(
    "layouts.sex",
    "column",
    None,
    "Sex column",
    "The protected column that holds sex. By default it is recognised by its name or values.",
    advanced=False,
)
RACE: Setting[str | None] = Setting(
    "layouts.race",
    "column",
    None,
    "Race or ethnicity column",
    "The protected column that holds race or ethnicity. By default it is recognised by its name.",
    advanced=False,
)

# A lone "m" or "h" is a man in one language and a woman in another, so only pairs are trusted.
# "v" beside "m" is not: it is vrouw and man in Dutch, and varón and mujer in Spanish.
_WOMEN_AND_MEN = (
    *(("f", "m"), ("w", "m"), ("k", "m"), ("f", "h"), ("m", "h")),
    *(("female", "male"), ("woman", "man"), ("women", "men"), ("females", "males")),
    *(("weiblich", "männlich"), ("frau", "mann"), ("femme", "homme"), ("mujer", "hombre")),
    *(("donna", "uomo"), ("vrouw", "man"), ("kvinna", "man"), ("kobieta", "mężczyzna")),
    *(("mujer", "varón"), ("femenino", "masculino"), ("mulher", "homem"), ("nainen", "mies")),
)
_SEX_NAME = re.compile(r"\b(sex[eo]?|gender|geschlecht|geslacht|sesso|genre|male|female)\b")
_RACE_NAME = re.compile(r"\b(race|racial|ethnic\w*)\b")


def women_and_men(grouping: Grouping) -> tuple[int, int] | None:
    """Their codes, where the values are words or letters that leave no doubt."""
    codes = {label.casefold(): code for code, label in enumerate(grouping.labels)}
    for women, men in _WOMEN_AND_MEN:
        if women in codes and men in codes:
            return codes[women], codes[men]
    return None


def ask_which_are_women(inputs: Inputs, grouping: Grouping) -> None:
    values = [label for code, label in enumerate(grouping.labels) if code not in grouping.unknown]
    options = listing((option("set", f"layouts.women={value}") for value in values[:3]), "or")
    inputs.notify(
        f'The pay gap report must be told which value of "{grouping.name}" stands for women.',
        grouping.name,
        f'Choose the "Value for women" on the Report page, or pass {options}.',
    )


def sex_column(inputs: Inputs) -> Grouping | None:
    found = _protected(inputs, SEX, _SEX_NAME)
    if found or SEX.of(inputs.plan):
        return found
    pairs = (each for each in inputs.study.groupings if len(each.labels) - len(each.unknown) == 2)
    return next((each for each in pairs if women_and_men(each)), None)


def race_column(inputs: Inputs) -> Grouping | None:
    return _protected(inputs, RACE, _RACE_NAME)


def _protected(
    inputs: Inputs, setting: Setting[str | None], name: re.Pattern[str]
) -> Grouping | None:
    chosen = setting.of(inputs.plan)
    for grouping in inputs.study.groupings:
        words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", grouping.name).casefold()
        if grouping.name == chosen if chosen else name.search(words):
            return grouping
    return None
