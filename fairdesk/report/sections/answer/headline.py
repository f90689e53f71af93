"""A group's answer in a few sentences: the gap, what is unexplained, and how sure that is."""

from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.messages import Message, say, sentences
from fairdesk.report.numbers import Number, times
from fairdesk.report.sections.answer.subject import Subject
from fairdesk.report.sections.outcomes import (
    clear_of_zero,
    printed,
    spoken,
    spoken_count,
    spoken_level,
)
from fairdesk.report.sections.rates.phrases import with_counts

MOST_COLUMNS = 5
# Below this, "more often" reads better than a multiple.
WORTH_A_MULTIPLE = 1.2
# A ratio this near 1, which could be chance, must not be quoted as "more often".
ABOUT_AS_OFTEN = 0.05
# The unexplained gap is "much the same" within this share of the whole.
MUCH_THE_SAME = 0.2
_STRENGTH = {"some": 1, "strong": 2}


def headline(subject: Subject) -> Message:
    numeric = subject.words.study.outcome.numeric
    gap = _averages(subject) if numeric else _rates(subject)
    return sentences(gap, _direction(subject), _unexplained(subject), *_evidence(subject))


def _rates(subject: Subject) -> Message:
    words, answer = subject.words, subject.answer
    own, theirs = (spoken_level(words, side.level.value) for side in (answer.own, answer.theirs))
    ratio = answer.bad_ratio if words.study.bad_is_rarer else answer.good_ratio
    multiple = (ratio.value if ratio and theirs.value else None) or 0
    ours, other = (
        with_counts(words, level, spoken_count(words, side), side.people, subject.about)
        for level, side in ((own, answer.own), (theirs, answer.theirs))
    )
    return say(
        "{group} were {outcome} as often as {others}: {own}, against {theirs}."
        if str(own) == str(theirs) and multiple < WORTH_A_MULTIPLE
        else "{group} were {outcome} about as often as {others}: {own}, against {theirs}."
        if abs(multiple - 1) < ABOUT_AS_OFTEN and not is_shown(answer.raw_evidence)
        else "{group} were {outcome} {ratio} times as often as {others}: {own}, against {theirs}."
        if multiple >= WORTH_A_MULTIPLE
        else "{group} were {outcome} more often than {others}: {own}, against {theirs}."
        if (own.value or 0) > (theirs.value or 0)
        else "{group} were {outcome} less often than {others}: {own}, against {theirs}.",
        about=subject.about,
        outcome=spoken(words),
        ratio=times(multiple),
        own=ours,
        theirs=other,
        **subject.sides,
    )


def _averages(subject: Subject) -> Message:
    words, answer = subject.words, subject.answer
    own, theirs = answer.own.level.value or 0, answer.theirs.level.value or 0
    return say(
        "Average {decision} was the same for {group} as for {others}: {own}."
        if own == theirs
        else "Average {decision} was {gap} lower for {group} than for {others}: {own}, against "
        "{theirs}."
        if own < theirs
        else "Average {decision} was {gap} higher for {group} than for {others}: {own}, against "
        "{theirs}.",
        about=subject.about,
        decision=words.decision,
        gap=subject.short(answer.raw.value or 0),
        own=words.amount(own),
        theirs=words.amount(theirs),
        **subject.sides,
    )


def _direction(subject: Subject) -> Message | None:
    if not (raw := subject.answer.raw.value):
        return None
    words, answer = subject.words, subject.answer
    gap = words.gap(abs(raw))
    own, theirs = (printed(spoken_level(words, s.level.value)) for s in (answer.own, answer.theirs))
    plain = say("{gap}", about=subject.about, gap=gap)
    unrounded = say("{gap} (before rounding)", about=subject.about, otherwise=plain, gap=gap)
    return say(
        "That leaves {group} {gap} worse off."
        if raw > 0
        else "That leaves {group} {gap} better off, so it is {others} who fared worse.",
        about=subject.about,
        gap=plain if abs(own - theirs) == printed(gap) else unrounded,
        **subject.sides,
    )


def _unexplained(subject: Subject) -> Message | None:
    raw, left = subject.answer.raw.value or 0, subject.answer.unexplained.value
    if not subject.allowed_for or left is None:
        return None
    return say(
        "Among {people} alike in {columns}, there is an unexplained gap of {size} against them."
        if raw <= 0 < left
        else "Among {people} alike in {columns}, there is an unexplained gap of {size} in their "
        "favour."
        if left < 0 <= raw
        else "Among {people} alike in {columns}, the gap is much the same: {size} is unexplained."
        if abs(left - raw) <= MUCH_THE_SAME * abs(raw)
        else "Among {people} alike in {columns}, the gap is wider: {size} is unexplained."
        if abs(left) > abs(raw)
        else "Among {people} alike in {columns}, the gap is narrower: {size} is unexplained.",
        about=subject.about,
        people=subject.words.people,
        columns=subject.factors(MOST_COLUMNS),
        size=subject.size(left),
    )


def _evidence(subject: Subject) -> list[Message]:
    answer, about = subject.answer, subject.about
    said = []
    if is_shown(answer.raw_evidence) and not is_shown(answer.evidence):
        said.append(say("The overall gap is more than chance would usually give.", about=about))
    if answer.evidence == "cannot tell" or answer.unexplained.interval is None:
        return [*said, _lack(subject)]
    share = answer.unexplained_share
    figure = subject.words.gap(answer.unexplained)
    if share:
        figure = Number.of(share, "percent")
    scale = (answer.theirs.level.value or 1) if share else 1
    low, high = (end * scale for end in clear_of_zero(figure).interval or (0, 0))
    if answer.evidence == "not shown":
        doubt = say(
            "What is unexplained could be chance, so a real gap is not shown. Nor is one ruled "
            "out: the truth could be anything from {low} to {high}."
            if subject.allowed_for
            else "That could be chance, so a real gap is not shown. Nor is one ruled out: "
            "the truth could be anything from {low} to {high}.",
            about=about,
            low=subject.sided(low),
            high=subject.sided(high),
        )
        return [*said, doubt]
    near, far = sorted((low, high), key=abs)
    sure = say(
        "The evidence is strong: chance would hardly ever give this, and the true figure is "
        "probably between {near} and {far}."
        if answer.evidence == "strong"
        else "There is some evidence that this is more than chance, enough to count as "
        "statistically significant: the true figure is probably between {near} and {far}.",
        about=about,
        # Rounded for privacy, the two ends can read alike.
        otherwise=say(
            "The evidence is strong: chance would hardly ever give this."
            if answer.evidence == "strong"
            else "There is some evidence that this is more than chance.",
            about=about,
        ),
        near=subject.short(near),
        far=subject.short(far),
    )
    if _STRENGTH.get(answer.raw_evidence, 0) < _STRENGTH[answer.evidence]:
        weaker = say("With nothing allowed for, the evidence is weaker.", about=about)
        return [*said, sure, weaker]
    return [*said, sure]


def _lack(subject: Subject) -> Message:
    words, lack = subject.words, subject.answer.lack
    return say(
        "We cannot tell how much of it is unexplained: too few {people} were {outcome}."
        if lack == "outcomes"
        else "We cannot tell how much of it is unexplained: too few {group} have anyone among "
        "{others} who is alike in {columns}."
        if lack == "comparable"
        else "We cannot tell how much of it is unexplained: there are too few {people} to allow "
        "for {columns}."
        if subject.allowed_for and subject.answer.raw.interval
        else "We cannot tell whether that is chance: there are too few {people} to compare.",
        about=subject.about,
        people=words.people,
        outcome=spoken(words),
        columns=subject.factors(MOST_COLUMNS),
        **subject.sides,
    )
