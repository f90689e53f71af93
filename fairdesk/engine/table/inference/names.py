"""What a column's name says about it."""

import re
from collections.abc import Callable


def words_of(name: str) -> str:
    """The name in lower case, with a space between its words however they were joined."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Za-z])(?=[0-9])", " ", name)
    return " ".join(re.findall(r"[^\W_]+|[#%]", spaced.casefold()))


def _test(pattern: str) -> Callable[[str], bool]:
    """Whether a name has these words. A remark in brackets is not part of the name."""
    compiled = re.compile(rf"(?<!\w)({pattern})(?!\w)")
    return lambda name: bool(compiled.search(words_of(re.sub(r"(?<=.)\(.*", "", name))))


names_row_number = _test(r"^(row ?(names?|number|num|no|id|index)?|unnamed 0|#|obs|lfd nr)$")
_OF_A_PERSON = (
    r"^(id|key|uuid|guid|ssn|iban|personalnummer|matricule)$"
    r"|(employee|emp|staff|personnel|case|loan|account|application|applicant|customer|person|worker"
    r"|candidate|defendant|patient|student|subject|respondent|user|record|badge|reference|serial)"
    r" ?(id|number|num|no|nr|#|key|ref)$"
)
names_person_identifier = _test(_OF_A_PERSON)
names_identifier = _test(rf"{_OF_A_PERSON}|ids?$|^id|identifier|^(index|idx|no|nr|ref|serial)$")
names_person = _test(
    r"^((first|last|full|given|family|middle|employee|applicant|candidate|customer|person) ?)?"
    r"name$|surname|forename|vorname|nachname|^(nom|prénom|nombre|first|last)$"
    r"|e ?mail|phone|telephone|^(street |home )?address$"
)
names_remark = _test(r"comments?|remarks?|notes?|feedback|narrative|bemerkung(en)?")
names_postcode = _test(r"(zip|post|postal) ?code$|^(zip|plz|postleitzahl)$|zip$|code postal")
names_place = _test(r"country|nation(ality)?|region|continent|citizenship|territory|origin|iso")
names_date = _test(
    r"date|dob|datum|geburtsdatum|birthdate|birthday|born|fecha|(on|at)$"
    r"|^(started|ended|joined|eintritt|austritt)$"
)
names_pay = _test(
    r"pay|salary|salaries|wages?|earnings|compensation|remuneration|bonus|allowances?|payments?"
    r"|\w*lohn|\w*gehalt|entgelt|salaire|salario|sueldo|income"
)
names_base_pay = _test(
    r"^(base|basic|comp|rate|comp ?rate|hourly rate)$|^(base|basic|gross)(pay|salary)$|payrate"
    r"|verdienst|vergütung|rémunération|retribuci[óo]n|retribuzione|stipendio|salaris|loon|salário"
    r"|lön|løn|lønn|palkka|wynagrodzenie"
)
names_variable_pay = _test(
    r"bonus\w*|allowances?|payments?|commissions?|overtime|variable|other|special|extra|tips"
    r"|premium|prime|prämie|zulagen?|capital|interest"
)
names_age = _test(r"age|alter|âge|edad|età|idade|leeftijd|wiek|ålder|alder|ikä|věk")
names_rate_of_pay = _test(r"hourly|per hour|fte|full time|stundenlohn|equivalent")
names_working_time = _test(
    r"hours|hrs|fte|activity rate|(employment|work|working) (rate|level|percentage|time)|workload"
    r"|part ?time|pensum|beschäftigungsgrad|\w*stunden|arbeitszeit|heures|taux d activité"
)
names_hours = _test(r"hours|hrs|\w*stunden|heures")
names_count = _test(r"^(n|count|counts|freq|frequency|people|persons|headcount|cases|anzahl)$")
names_category = _test(
    r"code|status|type|position|place|country|citizenship|region|state|department|dept|race|sex"
    r"|gender|ethnicity|religion|occupation|activity|industry|sector|purpose|category|group|id"
)
names_group = _test(
    r"race|racial|ethni\w*|raza|etnia|sex[eo]?|gender|geschlecht|religio\w+|nationalit\w+|caste"
    r"|citizenship|country|origin|language|disability|marital|orientation|tribe|ancestry|code"
    r"|group|band|category|cat|class|type|status"
)
names_measure = _test(r"percent(age)?|pct|%|share|years?|yrs|months?|days?|height|weight|bmi|yob")
_names_quantity = _test(
    r"age|alter|years?|yrs|months?|days?|score|count|num|number of|amount|rate|ratio|rating|size"
    r"|tenure|experience|duration|term|priors|children|dependents|decile|percent|%|total|rank"
)
names_weight = _test(
    r"^(weights?|wt|wgt|gewicht(ung)?|poids|pond(eration|ération)?|peso|fnlwgt|perwt|pwgtp|asecwt)$"
    r"|(survey|sample|sampling|person|design|final|population|household) ?(weights?|wt|wgt)$|^wt\w+"
)
_names_official = _test(r"badge|officer|manager|supervisor|reviewer|recruiter|interviewer|judge")


def names_subject(name: str) -> bool:
    """Whether it would identify the person decided about, and not someone who decides."""
    return names_person_identifier(name) and not _names_official(name)


def names_quantity(name: str) -> bool:
    return _names_quantity(name) or names_pay(name) or names_working_time(name)
