import pytest

from fairdesk.report.messages import Name, fixed, listed, name, say, sentences
from fairdesk.report.numbers import Number, count, rate, times

WOMEN = Name("women", "group", (("sex", "F"),))


def test_a_message_reads_as_its_sentence():
    text = say(
        "{group} were denied {ratio} times as often: {hits} of {size}.",
        about=112,
        group=WOMEN,
        ratio=times(2.43),
        hits=count(20),
        size=count(1120),
    )
    assert text == "Women were denied 2.4 times as often: 20 of 1,120."


def test_only_our_own_words_take_a_capital_and_only_where_a_sentence_opens():
    both = listed([WOMEN, name("iOS {users}")])
    assert say("{who} lost.", who=both) == "Women and iOS {users} lost."
    assert say("So {who} lost.", who=both) == "So women and iOS {users} lost."
    assert sentences(say("{a} won.", a=name("x")), None, say("{a} lost.", a=WOMEN)) == (
        "x won. Women lost."
    )


@pytest.mark.parametrize("value", [3, 0.5, "31.4%", f"{WOMEN}!"])
def test_an_untyped_value_is_refused(value):
    with pytest.raises(TypeError, match="must be a Number"):
        say("It is {value}.", about=9, value=value)


def test_a_figure_must_say_whom_it_is_about():
    with pytest.raises(TypeError, match="whom"):
        say("They are {rates}.", rates=listed([rate(0.1), rate(0.2)]))


def test_singular_and_plural_are_two_templates():
    said = [say("{count} rules fit.", one="One rule fits.", count=fixed(n)) for n in (1, 1200)]
    assert said == ["One rule fits.", "1,200 rules fit."]


def test_a_long_list_is_cut_short():
    assert listed(map(name, "abcde"), most=2) == "a, b and 3 more"
    assert listed(map(name, "abc"), "or", most=2) == "a, b or c"


@pytest.mark.parametrize(
    ("unit", "form", "expected"),
    [
        ("CHF a month", "", "−1,234 CHF a month (95% interval −2,000 to 15)"),
        ("$ an hour", "value", "−$1,234 an hour"),
        ("$", "range", "−$2,000 to $15"),
        ("CHF", "about", "about −1,234 CHF"),
        ("CHF", "bare", "−1,234"),
    ],
)
def test_forms_of_a_figure(unit, form, expected):
    number = Number(-1234.4, "amount", (-2000, 15.2), places=0, unit=unit)
    assert number.in_sentence(form) == expected
