import numpy as np
import pytest

from fairdesk.choices import plan_from
from fairdesk.engine.errors import InputError
from fairdesk.engine.plan import Plan
from fairdesk.engine.table.fixed import fixed_columns, why_fixed
from fairdesk.engine.table.model import Column, Table


def column(name, *labels, made_from=()):
    labels = labels or ("0", "1")
    return Column(name, np.arange(len(labels)), labels=labels, made_from=made_from)


@pytest.mark.parametrize(
    "name",
    [
        "sex",
        "Gender",
        "afam",
        "black",
        "hisp",
        "female",
        "age_cat",
        "agecat",
        "derived_race",
        "applicant_age",
        "RIAGENDR",
        "native-country",
        "country_birth",
        "Date of Birth",
        "Race/Ethnicity",
        "Geschlecht",
        "Alter",
        "Geburtsjahr",
        "année de naissance",
        "edad",
        "sesso",
        "leeftijd",
        "Age (years)",
        "isFemale",
    ],
)
def test_a_name_tells_that_a_column_is_fixed(name):
    assert "its name" in why_fixed(column(name))


@pytest.mark.parametrize(
    "name",
    [
        "wage",
        "Stage Reached",
        "manager",
        "mortgage",
        "Dienstalter",
        "account_age",
        "age_at_first_arrest",
        "white_collar",
        "tract_median_age_of_housing_units",
        "tract_minority_population_percent",
        "applicant_sex_observed",
        "sex_offender",
        "citizenship",
        "marital_status",
        "country",
        "birth_weight",
        "children born",
    ],
)
def test_like_names_of_other_things_do_not(name):
    assert not why_fixed(column(name))


def test_values_tell_where_the_name_does_not():
    assert "sexes" in why_fixed(column("Column 10", "Female", "Male"))
    assert "races" in why_fixed(column("Column 9", "Asian-Pac-Islander", "Black", "Other", "White"))
    assert not why_fixed(column("charge_degree", "F", "M"))
    assert not why_fixed(column("paint", "black", "blue", "red", "white"))


def test_the_analyst_has_the_last_word_and_made_columns_follow():
    columns = (column("age"), column("x"), column("band", made_from=("age",)))
    table = Table("people", "", columns)
    assert list(fixed_columns(table, Plan())) == ["age", "band"]
    plan = plan_from({"fixed": {"age": False, "x": True}}, Plan())
    assert fixed_columns(table, plan) == {"x": "you said so"}
    assert plan_from({"fixed": "x"}, Plan()) == Plan().with_fixed("x", True)
    with pytest.raises(InputError, match='True or False for "x"'):
        plan_from({"fixed": {"x": "no"}}, Plan())
