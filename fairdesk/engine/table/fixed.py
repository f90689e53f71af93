"""Which columns are fixed from birth, so that nothing in a table can cause them."""

import re

from fairdesk.engine.plan import Plan
from fairdesk.engine.table.inference.names import words_of
from fairdesk.engine.table.inference.spellings import SYNONYMS
from fairdesk.engine.table.model import Column, Table


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)({pattern})(?!\w)")


_NAMES = {
    "when or where a person was born": _words(
        r"birth ?(year|date|day|place|country|cohort|month|region|state|town|city)|dob|yob|born"
        r"|(year|date|place|country|region|state|town|city|month|quarter) (of )?birth|nativity"
        r"|native (country|language)|(national|country of) origin|mother tongue|jahrgang"
        r"|geburts(jahr|datum|tag|land|ort)|herkunft(sland)?|migrationshintergrund|naissance"
        r"|nacimiento|nascita|nascimento|geboorte(jaar|datum|land|plaats)|födelse(år|land)"
    ),
    "a person's sex": _words(
        r"sex|gender|(ria)?gendr|geschlecht|sexe|sexo|sesso|g[eé]nero|genere|geslacht|kön|køn"
        r"|kjønn|płeć|sukupuoli"
    ),
    "a person's race or ethnicity": _words(
        r"race|racial|ethnic\w*|ethnie|ethnizität|ethnique|[eé]tni[ac]\w*|raza|raça|razza|caste"
        r"|skin colou?r|hautfarbe|ancestry|rac 1 p|ridreth"
    ),
    "a person's age": _words(
        r"age(cat\w*|gro?u?p|band|range|class|sq|yrs?|years|p)?|aged|ridageyr|âge|(lebens)?alter"
        r"|alters(gruppe|klasse|band|kategorie)|edad|età|idade|leeftijd\w*|[åa]lder|wiek|ikä"
    ),
}
# The name is then about a place, a thing or an event, or about how the answer was recorded.
_SOMETHING_ELSE = _words(
    r"tract|area|county|district|neighbou?rhood|zip|population|percent(age)?|pct|%|share|ratio"
    r"|median|mean|average|avg|gap|observed|source|match|same|account|credit|loan|debt|file|claim"
    r"|vehicle|car|building|house|housing|home|property|firm|company|business|service|job|case"
    r"|retirement|pension|first|onset|(at|of) (hire|entry|marriage|arrest|diagnosis|death)"
    r"|limit|offen[cs]es?|offender|crimes?|orientation|complaints?|discrimination|children|kids"
)
_RACES = (
    r"(non ?)?(white|hispanic)|black|afam|african[ -]american|afro[ -]\w+|hisp(an)?|latin[oax]"
    r"|asian|caucasian|native american|american indian|indigenous|aboriginal|m[aā]ori|roma"
)
_A_RACE = re.compile(rf"({_RACES})\b")
# A yes/no column that is named for one group.
_A_FLAG = re.compile(
    rf"((is|d|applicant|employee) )?({_RACES}|minority|bame|(fe)?male|wom[ae]n|man|frau|weiblich"
    r"|femme|mujer|old(er)?|(over|under) \d\d)( (flag|dummy|ind|yn))?"
)
_SEXES = (
    SYNONYMS[0] - {"f"} | {"frau", "mujer", "femenino", "féminin", "femmina", "donna", "vrouw"},
    SYNONYMS[1] - {"m"} | {"mann", "hombre", "masculino", "masculin", "maschio", "uomo"},
)
_MOST_GROUPS = 12


def why_fixed(column: Column) -> str:
    """Why the column looks fixed from birth, as a clause; empty where it does not."""
    name = words_of(re.sub(r"(?<=.)\(.*", "", column.name))
    if not _SOMETHING_ELSE.search(name):
        for what, pattern in _NAMES.items():
            if pattern.search(name):
                return f"its name says that it holds {what}"
    if column.missing_code <= 3 and _A_FLAG.fullmatch(name):
        return "its name is that of a sex, a race or an age group"
    labels = [words_of(label) for label in column.labels[: _MOST_GROUPS + 1]]
    if len(labels) > _MOST_GROUPS:
        return ""
    # F and M alone are also felony and misdemeanour, so the sexes must be spelled out.
    firsts = {label.partition(" ")[0] for label in labels}
    if all(firsts & sex for sex in _SEXES):
        return "its values are sexes"
    races = {found[0] for label in labels if (found := _A_RACE.match(label))}
    # Black and white alone are also colours, if other colours stand beside them.
    if len(races) > 1 and (races - {"black", "white"} or len(labels) <= 3):
        return "its values are races or ethnic groups"
    return ""


def fixed_columns(table: Table, plan: Plan) -> dict[str, str]:
    """Each column that is fixed from birth, with the reason. `plan.fixed` has the last word."""
    chosen, found = dict(plan.fixed), {}
    for column in table.columns:
        reason = why_fixed(column)
        if not reason and column.made_from and all(name in found for name in column.made_from):
            reason = "it is made from columns that are fixed from birth"
        if chosen.get(column.name, bool(reason)):
            found[column.name] = reason or "you said so"
    return found
