from tests.engine.study.test_groups import CHOICES, hiring, unknown
from tests.tables import write_csv


def test_set_up_shows_what_counts_as_unknown_and_changes_it(app, tmp_path):
    frame = hiring("sex", {"Female": 40, "Male": 50, "Prefer not to say": 90, "U": 70})
    app.open(write_csv(frame, tmp_path), **CHOICES, protected="sex")
    page = app.go("setup")

    def in_the_audit():
        return unknown(app.session.result.study.groupings[0])

    values = app.named("Unknown values of sex")
    assert values.ticked == ("Prefer not to say",)
    assert 'does "U" mean' in app.text(page)
    app.click("Count it as unknown")
    assert in_the_audit() == ["Prefer not to say", "U"]
    app.tick(values, "Prefer not to say")
    assert (in_the_audit(), values.ticked) == (["U"], ("U",))
    app.session.undo_stack.undo()
    app.wait()
    assert values.ticked == ("Prefer not to say", "U")

    app.tick(values, "Female", "Male")
    assert "Every value" in app.text(page)
    app.click("Reset the unknown values")
    assert in_the_audit() == ["Prefer not to say"]
