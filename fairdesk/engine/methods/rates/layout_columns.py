"""Which protected columns a legal layout takes for sex and for race."""

import re
from dataclasses import replace

import numpy as np

from fairdesk.engine.arrays import tally
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan.edits import RaceAndEthnicity
from fairdesk.engine.plan.questions import option
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs
from fairdesk.engine.study import Grouping, Study
from fairdesk.engine.study.unknown import UNKNOWN
from fairdesk.engine.table.derive import derive, hispanic
from fairdesk.engine.table.inference.names import words_of
from fairdesk.engine.table.model import Column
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
ETHNICITY: Setting[str | None] = Setting(
    "layouts.ethnicity",
    "column",
    None,
    "Hispanic origin column",
    "A second protected column that says who is Hispanic or Latino, to be combined with race. By "
    "default it is recognised by its name.",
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
_RACE_NAME = re.compile(r"\b(race|racial)\b")
_ETHNICITY_NAME = re.compile(r"\b(ethnic\w*|hispanic|latin[oaxe])\b")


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


def race_of(inputs: Inputs) -> tuple[Grouping | None, tuple[str, ...]]:
    """The column of race and, where one of ethnicity is to be combined with it, both names."""
    race, chosen = _protected(inputs, RACE, _RACE_NAME), ETHNICITY.of(inputs.plan)
    groupings = inputs.study.groupings
    named = [each for each in groupings if _says(each, _ETHNICITY_NAME)]
    if race is None and not RACE.of(inputs.plan):
        # "Ethnicity" often holds the races.
        race = max(named, key=lambda each: len(each.labels) - len(each.unknown), default=None)
    if race is None:
        return None, ()
    named = [each for each in groupings if each.name == chosen] if chosen else named
    ethnicity = next((g for g in named if g is not race and hispanic(_answered(g))), None)
    if ethnicity:
        return race, (race.name, ethnicity.name)
    if chosen:
        raise InputError(
            f'"{chosen}" cannot be combined with "{race.name}". Choose another protected column, '
            'whose values say who is Hispanic, such as "Hispanic or Latino" or "yes".'
        )
    table = inputs.study.table
    for name in sorted(set(table.names) - {race.name, *table.column(race.name).made_from}):
        if _ETHNICITY_NAME.search(words_of(name)) and hispanic(table.column(name)):
            inputs.notify(
                f'The Local Law 144 tables do not use "{name}", which is not a protected column.',
                name,
                f'Make it one, and they combine it with "{race.name}" as the EEO-1 form does.',
            )
    return race, ()


def _answered(grouping: Grouping) -> Column:
    """Its column, missing wherever the group is unknown."""
    labels = [None if code in grouping.unknown else x for code, x in enumerate(grouping.labels)]
    return Column.of_labels(grouping.name, grouping.column.codes, labels)


def with_combined(study: Study, names: tuple[str, ...]) -> Study:
    """With the EEO-1 categories of this race and this ethnicity as its last grouping."""
    race, ethnicity = map(study.grouping, names)
    edit = RaceAndEthnicity(f"{race.name} and {ethnicity.name}", (race.name, ethnicity.name))
    column = derive(edit, [_answered(race), _answered(ethnicity)])[0]
    # The code for missing is the one after the last label.
    column = replace(column, labels=(*column.labels, UNKNOWN))
    people = tally(column.codes, study.counts, column.missing_code)
    made = Grouping(column, people, (column.missing_code - 1,), int(np.argmax(people)))
    return replace(study, groupings=(*study.groupings, made), columns=(*study.columns, column))


def _says(grouping: Grouping, name: re.Pattern[str]) -> bool:
    return bool(name.search(words_of(grouping.name)))


def _protected(
    inputs: Inputs, setting: Setting[str | None], name: re.Pattern[str]
) -> Grouping | None:
    chosen = setting.of(inputs.plan)
    for grouping in inputs.study.groupings:
        if grouping.name == chosen if chosen else _says(grouping, name):
            return grouping
    return None
