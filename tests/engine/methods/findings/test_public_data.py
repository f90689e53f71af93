import fairdesk


def audit(path, **choices):
    return fairdesk.audit(path, only=["findings"], **choices).to_dict()


BONUS = {"decision": "Bonus", "favourable": ["yes"], "protected": ["Race", "Gender"]}


def test_black_women_are_the_one_finding_in_the_direct_bonuses(data):
    (finding,) = audit(data / "bonus_direct.csv", **BONUS)["findings"]
    assert (finding["kind"], finding["context"]) == ("direct", [])
    assert finding["group"] == {"Race": "B", "Gender": "F"}


def test_education_is_the_proxy_in_the_indirect_bonuses(data):
    (finding,) = audit(data / "bonus_indirect.csv", **BONUS)["findings"]
    assert (finding["kind"], finding["through"]) == ("proxy", ["Education"])


def test_berkeley_is_explained_by_department_with_a_warning(data):
    choices = {"decision": "Admit", "favourable": ["Admitted"], "protected": ["Gender"]}
    result = audit(data / "berkeley_counts.csv", **choices, count="Freq", justified=["Dept"])
    (women,) = (each for each in result["findings"] if each["group"] == {"Gender": "Female"})
    assert (women["kind"], women["through"], women["n"]) == ("explained", ["Dept"], 1835)
    assert abs(women["parts"]["Dept"]["value"] - women["gap"]["value"]) < 0.002
    assert [(each["column"], each["reversed_in"]) for each in result["simpson"]] == [("Dept", 4)]


def test_a_gap_against_black_applicants_remains_in_boston(data):
    result = audit(
        data / "boston_mortgages.csv", decision="deny", favourable="no", protected="afam"
    )
    direct = [each for each in result["findings"] if each["kind"] == "direct"]
    assert [(each["group"], each["context"]) for each in direct] == [({"afam": "yes"}, [])]


def test_relationship_is_a_near_copy_of_sex_and_does_not_clear_it(data):
    result = audit(data / "adult.csv", decision="income", favourable=">50K", protected="sex")
    assert {each["column"] for each in result["near_copies"]} == {"relationship"}
    first = result["findings"][0]
    assert (first["kind"], first["group"]) == ("proxy", {"sex": "Female"})
    assert "relationship" in first["through"]
