"""What was allowed for, what was not, and how much that choice matters."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.methods.answer import ANSWER, FIRMNESS
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.report.blocks import Block, Paragraph
from fairdesk.report.messages import Message, fixed, notice_text, say, sentences
from fairdesk.report.numbers import count
from fairdesk.report.sections.answer.charts import HOW_TO_READ, waterfall
from fairdesk.report.sections.answer.lending import odds_ratio
from fairdesk.report.sections.answer.passage import Link, Passage
from fairdesk.report.sections.answer.subject import Subject
from fairdesk.report.sections.findings.overview import giveaways, warnings
from fairdesk.report.sections.findings.sentences import finding_sentence

MOST_IN_A_SENTENCE = 4
MOST_NAMES = 6
MOST_ACCEPTED = 30
MOST_WARNINGS = 2
# As a share of the whole gap.
WORTH_NAMING = 0.1
TO_SET_UP = Link("Choose the fair columns in Set-up", "setup")


def unreviewed(result: Result) -> list[str]:
    reviewed = (*result.plan.justified, *result.plan.suspect)
    return [each.name for each in result.study.ordinary if each.name not in reviewed]


def worth_reviewing(result: Result) -> list[str]:
    """Nobody is invited to accept a column that restates the decision."""
    restating = {each.column for each in giveaways(result)}
    return [name for name in unreviewed(result) if name not in restating]


def hidden_by_basis(subject: Subject) -> Message | None:
    """For the sentence that is printed alone, which would otherwise seem to clear someone."""
    result, answer = subject.result, subject.answer
    rules = giveaways(result)
    if accepted := [each for each in rules if each.column in result[ANSWER].accepted]:
        doubt = "That was allowed for here, so the gap that is left may be far too small."
        return sentences(*map(notice_text, accepted), doubt)
    vanished = is_shown(answer.raw_evidence) and not is_shown(answer.evidence)
    if not (rules and vanished and result[ANSWER].accepted) or result.study.outcome.numeric:
        return None
    doubt = (
        "So does allowing for the columns that it is made from. If that is what was done here, the "
        "smaller gap clears nobody."
    )
    return sentences(notice_text(rules[0]), doubt)


def _the_columns(subject: Subject, names: Sequence[str]) -> Message:
    """Called columns, since a name such as "Combine" would read as a word of the sentence."""
    return say(
        "the column {columns}" if len(names) == 1 else "the columns {columns}",
        columns=subject.words.columns(names, most=MOST_IN_A_SENTENCE),
    )


def basis(subject: Subject) -> Passage:
    """A warning where nothing is accepted, or where what is accepted would hide a gap."""
    result = subject.result
    if hidden := hidden_by_basis(subject):
        return Passage([Paragraph(hidden, "warning")], [TO_SET_UP])
    said = [notice_text(each) for each in giveaways(result)]
    if result[ANSWER].accepted:
        return Passage([Paragraph(each, "note") for each in said])
    if not (open_ := worth_reviewing(result)):
        none = "No column was accepted as a fair reason for a difference, so none is allowed for."
        return Passage([Paragraph(sentences(none, *said), "note")])
    text = say(
        "No column has yet been accepted as a fair reason for a difference. So this does not "
        "compare {people} who are alike in {columns}, and doing so could narrow or widen a gap.",
        people=subject.words.people,
        columns=_the_columns(subject, open_),
    )
    return Passage([Paragraph(sentences(text, *said), "warning")], [TO_SET_UP])


def route(subject: Subject) -> Message | None:
    """The column that most of the unexplained gap runs through."""
    found, answer = subject.result.get(FINDINGS), subject.answer
    for each in found.findings if found and is_shown(answer.evidence) else ():
        most = 2 * (each.gap.value or 0) > (answer.unexplained.value or 0) > 0
        own = (each.group, each.against) == (answer.group, answer.reference)
        if each.kind == "proxy" and own and most:
            return say(
                "Most of the gap goes with differences in {columns}. That alone does not justify "
                "it.",
                about=subject.about,
                columns=_the_columns(subject, each.through),
            )
    return None


def accounts(subject: Subject, charted: bool) -> Passage:
    """`charted`: the waterfall is already at the top of the answer."""
    result, group = subject.result, subject.answer.group
    blocks: list[Block] = [Paragraph(sentences(*_allowed(subject), *_not_allowed(subject)))]
    if said := sentences(_largest_part(subject), _comparable(subject)):
        blocks.append(Paragraph(said))
    if not charted and (chart := waterfall(subject)):
        blocks += [chart, HOW_TO_READ] if result[ANSWER].accepted else [chart]
    links = [Link("Review the columns in Set-up", "setup")]
    odds = odds_ratio(subject)
    blocks += odds.blocks
    links += odds.links
    if found := result.get(FINDINGS):
        for each in found.findings:
            if (each.kind, each.group, each.context) == ("proxy", group, ()):
                blocks.append(Paragraph(finding_sentence(each, subject.words)))
                links.append(
                    Link("The columns that it runs through", "findings", group, (), each.through)
                )
        blocks += warnings(result, group)[:MOST_WARNINGS]
    individuals = result.plan.reporting.individuals
    blocks += [Paragraph(notice_text(n, individuals), "note") for n in result.notices_of(ANSWER)]
    return Passage(blocks, links, "What accounts for it")


def _allowed(subject: Subject) -> Iterator[Message]:
    words, accepted = subject.words, subject.result[ANSWER].accepted
    if accepted:
        yield say(
            "The unexplained gap allows for {columns}, accepted as a fair basis for the decision.",
            columns=words.columns_in_prose(accepted, most=MOST_ACCEPTED),
        )
    if protected := subject.allowed_for[len(accepted) :]:
        yield say(
            "It also allows for {columns}, so that one group's gap is not mistaken for another's."
            if accepted
            else "The unexplained gap allows only for {columns}, so that one group's gap is not "
            "mistaken for another's.",
            columns=words.columns_in_prose(protected),
        )
    elif not accepted:
        yield say("The answer compares the groups as they are, with no adjustment.")


def _not_allowed(subject: Subject) -> Iterator[Message]:
    words, plan, study = subject.words, subject.result.plan, subject.result.study
    if open_ := unreviewed(subject.result):
        yield say(
            "It does not allow for {count} columns that have not been reviewed: {columns}.",
            one="It does not allow for {columns}, which has not been reviewed.",
            count=fixed(len(open_)),
            columns=words.columns_in_prose(open_, most=MOST_NAMES),
        )
    if plan.suspect:
        yield say(
            "It does not allow for {columns}, marked as no fair basis.",
            columns=words.columns_in_prose(plan.suspect, "or", most=MOST_NAMES),
        )
    used = {plan.decision, plan.count, plan.weight, study.cluster, *(plan.actual or ())[:1]}
    used |= {each.name for each in study.columns}
    if left_out := sorted(each.name for each in study.table.columns if each.name not in used):
        yield say(
            "Another {count} columns were left out of the audit: {columns}."
            if len(left_out) <= 2 * MOST_NAMES
            else "Another {count} columns were left out of the audit.",
            one="One column, {columns}, was left out of the audit.",
            count=fixed(len(left_out)),
            columns=words.columns_in_prose(left_out),
        )


def _largest_part(subject: Subject) -> Message | None:
    parts = [each for each in subject.answer.parts if each.column]
    if len(parts) < 2:
        return None
    part = max(parts, key=lambda each: abs(each.value))
    if abs(part.value) < WORTH_NAMING * abs(subject.answer.raw.value or 0):
        return None
    return say(
        "Of the columns allowed for, {column} matters most. On that alone, {group} would be "
        "expected to fare worse than {others}."
        if part.value > 0
        else "Of the columns allowed for, {column} matters most. On that alone, {group} would be "
        "expected to fare better than {others}, so allowing for it works the other way.",
        about=subject.about,
        column=subject.words.in_prose(part.column or ""),
        **subject.sides,
    )


def _comparable(subject: Subject) -> Message | None:
    answer = subject.answer
    if not subject.allowed_for or answer.lack in ("people", "outcomes"):
        return None
    everyone = answer.comparable >= answer.own.people
    most = say(
        "Most {group} have someone similar among {others} to be compared with."
        if 2 * answer.comparable > answer.own.people
        else "At most half of {group} have someone similar among {others} to be compared with.",
        about=subject.about,
        **subject.sides,
    )
    if subject.words.is_of_stops:
        return None if everyone else most
    return say(
        "All {size} {group} can be compared with {others} who are like them in what is allowed for."
        if everyone
        else "Of the {size} {group}, {matched} can be compared with {others} who are like them in "
        "what is allowed for. The unexplained gap and its evidence rest mainly on those.",
        about=subject.about,
        otherwise=most,
        size=count(answer.own.people),
        matched=count(answer.comparable),
        **subject.sides,
    )


def firmness(subject: Subject) -> Passage:
    result, words, title = subject.result, subject.words, "How firm it is"
    if subject.answer.unexplained.interval is None or not unreviewed(result):
        return Passage(())
    found = result.get(FIRMNESS)
    own = found and found.of(subject.answer.group)
    if not found or not own or not own.column or own.with_column is None:
        return Passage((), title=title, awaits=(FIRMNESS,))
    if len(found.unreviewed) == 1:
        spread = say(
            "If {column} were accepted as a fair basis, the unexplained gap for {group} would be "
            "roughly {gap}.",
            about=subject.about,
            column=words.in_prose(own.column),
            gap=subject.sided(own.with_column),
            **subject.sides,
        )
    else:
        spread = say(
            "Depending on which of the unreviewed columns were accepted, the unexplained "
            "gap for {group} would run roughly from {low} to {high}. The column that moves it most "
            "is {column}: accepting that alone would make it roughly {gap}.",
            about=subject.about,
            low=subject.sided(own.low),
            high=subject.sided(own.high),
            column=words.in_prose(own.column),
            gap=subject.sided(own.with_column),
            **subject.sides,
        )
    caution = (
        "These are estimates, and the answer stands until such a column is accepted. A smaller "
        "figure is not a truer one: a column that itself reflects unequal treatment, or "
        "that restates the decision, hides a real gap."
    )
    links = [
        TO_SET_UP,
        Link("Columns that stand in for the group", "proxies", own.group, (), (own.column,)),
    ]
    return Passage([Paragraph(sentences(spread, caution))], links, title)
