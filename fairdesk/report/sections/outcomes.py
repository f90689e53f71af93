"""How levels and gaps are told: by the rarer outcome, and rounded so that the figures agree."""

import math
from collections.abc import Sequence
from dataclasses import replace

from fairdesk.engine.methods.adjustment.sides import Side
from fairdesk.engine.stats.measure import Measure
from fairdesk.report.messages import Message, Name, Vocabulary, say
from fairdesk.report.numbers import Number, count


def spoken(words: Vocabulary) -> Name:
    return words.bad if words.study.bad_is_rarer else words.good


def spoken_level(words: Vocabulary, level: Measure | float | None) -> Number:
    """The rate of that outcome, given the good one's; or the average amount."""
    measure = level if isinstance(level, Measure) else Measure(level)
    if measure.value is not None and words.study.bad_is_rarer:
        ends = measure.interval
        measure = Measure(1 - measure.value, ends and (1 - ends[1], 1 - ends[0]))
    return words.level(measure)


def spoken_count(words: Vocabulary, side: Side) -> Number:
    good = side.favourable or 0
    return count(side.people - good if words.study.bad_is_rarer else good)


def level_title(words: Vocabulary) -> Message:
    if words.study.outcome.numeric:
        return say("Average {decision}", decision=words.decision)
    return say("Share {outcome}", outcome=spoken(words))


def gap_axis(words: Vocabulary) -> Message:
    if not words.study.outcome.numeric:
        return say("Percentage points worse off (below zero: better off)")
    return say(
        "How much worse off, in {unit} (below zero: better off)"
        if words.unit
        else "How much worse off in {decision} (below zero: better off)",
        unit=words.unit,
        decision=words.decision,
    )


def last_digit(number: Number) -> float:
    """What one unit in its last printed place is worth."""
    return 0.001 if number.style in ("points", "percent") else 10.0 ** -(number.places or 0)


def printed(number: Number) -> int:
    """As it is printed, in units of its last place."""
    digits = int("".join(filter(str.isdigit, number.in_sentence("bare"))) or 0)
    return -digits if (number.value or 0) < 0 else digits


def clear_of_zero(number: Number) -> Number:
    """An end of its interval that would print as zero keeps its side, on which the grade turns."""
    if number.interval is None:
        return number
    digit = last_digit(number)
    low, high = (math.copysign(max(abs(end), digit), end) if end else 0 for end in number.interval)
    return replace(number, interval=(low, high))


def adding_up(
    words: Vocabulary, raw: Measure, parts: Sequence[float], left: Measure
) -> list[float]:
    """The parts, rounded so that as printed they add up to `raw` less `left`."""
    digit = last_digit(words.gap(raw))

    total = printed(words.gap(raw)) - printed(words.gap(left))
    exact = [part / digit for part in parts]
    steps = [round(each) for each in exact]
    while steps and (owed := total - sum(steps)):
        way = 1 if owed > 0 else -1
        steps[max(range(len(steps)), key=lambda at: way * (exact[at] - steps[at]))] += way
    return [step * digit for step in steps]
