"""What the steps, the pools and the breakdown say at the top of the answer."""

from dataclasses import replace

from fairdesk.engine.conditions import Group
from fairdesk.engine.methods.answer import ANSWER
from fairdesk.engine.methods.breakdown import BREAKDOWN
from fairdesk.engine.methods.pools import AGE_CUTS, AgeCut
from fairdesk.engine.methods.steps import STEPS
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.jobs import job_named
from fairdesk.jobs.declaration import GROUPS, PLACES
from fairdesk.report.blocks import BarChart, Block, Paragraph
from fairdesk.report.messages import Message, Vocabulary, fixed, name, say, sentences
from fairdesk.report.messages.records import origin
from fairdesk.report.sections.answer.passage import Link, Passage, Quote
from fairdesk.report.sections.breakdown import is_notable, leading
from fairdesk.report.sections.breakdown.wording import verdict
from fairdesk.report.sections.pools import ages, groups, without_age
from fairdesk.report.sections.pools.telling import Telling
from fairdesk.report.sections.steps import figures, leading_group
from fairdesk.report.sections.steps.wording import at_step, closer, none_lost, notable

MOST_STEPS = 3
MOST_BREAKDOWNS = 2
MOST_COLUMNS = 3


def by_step(result: Result) -> Passage | None:
    steps, words = result.get(STEPS), Vocabulary.of(result)
    if (opened := result.plan.open_step) and opened.reached in result.plan.where:
        text = say(
            "This is an audit of one step: who got as far as “{step}”, among those who reached the "
            "step before.",
            step=name(opened.step),
        )
        return Passage([Paragraph(text, "warning")], [Link("See all the steps", "steps")])
    if steps is None or (group := leading_group(steps)) is None:
        return None
    link = Link("See the steps", "steps", group)
    if not (told := notable(steps)[:MOST_STEPS]):
        return Passage([Paragraph(none_lost(steps))], [link])
    picked = result.plan.reporting.lead
    first = next((each for each in notable(steps) if each.group == picked), told[0])
    rest = [each for each in told if each is not first]
    act = say("That step is the finding to act on.")
    after = say(
        "What follows is about who was chosen in the end, which rests on fewer people and can "
        "look better or worse than any one step."
    )
    blocks: list[Block] = [
        *(Paragraph(sentences(at_step(each, words), *closer(each, words))) for each in rest),
        Paragraph(sentences(act if first.loses else None, after), "note"),
    ]
    chart = figures.passing_chart(steps.of(first.group), words)
    text = sentences(at_step(first, words), *closer(first, words))
    return Passage(blocks, [link], quote=_quote(text, chart, first.group, result))


def _quote(text: Message, chart: BarChart, group: Group, result: Result) -> Quote:
    note = sentences(origin(result))
    return Quote(sentences(text, note), replace(chart, note=note), group)


def within_pools(result: Result) -> Passage | None:
    tell, pools, cuts = Telling.of(result), without_age(result), result.get(AGE_CUTS)
    said: list[Block] = []
    quote = None
    if cuts and (cut := ages.shown(cuts)):
        quote = _quote(ages.sentence(cuts, cut, tell), ages.chart(cuts, tell), (), result)
    by_age = bool(quote)
    # Where there are steps, each is tested within its pools, and that is said beside it.
    pooled = pools and pools.columns and not any(result.plan.steps)
    first = groups.leading(pools) if pools and pooled else None
    if first and (is_shown(first.test.evidence) or not (cuts and cuts.cuts)):
        text = groups.sentence(first, tell)
        if by_age:
            said.append(Paragraph(text))
        else:
            quote = _quote(text, groups.chart(first, tell), first.group, result)
    links = []
    if between := age_between_bands(result):
        said.append(Paragraph(_beside_the_bands(between, tell, result)))
        links.append(Link("Change the age bands in Set-up", "setup", part=GROUPS.part))
    link = Link("See it pool by pool", "breakdown", first.group if first else (), (), tell.pools)
    if result.plan.job == "layoffs":
        link = Link("See the list, group by group", "layoffs")
    return Passage(said, [link, *links], quote=quote) if quote else None


def _beside_the_bands(cut: AgeCut, tell: Telling, result: Result) -> Message:
    age, found = fixed(cut.age), result.get(ANSWER)
    others = [each for each in (found.accepted if found else ()) if each not in tell.pools]
    unadjusted = say(
        "It does not allow for {columns}. To see whether that accounts for it, run the audit again "
        "with an age band that starts at {age}.",
        columns=tell.words.columns_in_prose(others, "or", most=MOST_COLUMNS),
        age=age,
    )
    rest = say(
        "The rest of the answer uses the age bands that were chosen. They do not divide people at "
        "{age}, so the same gap can look smaller and less sure there.",
        age=age,
    )
    return sentences("That is the finding to act on.", unadjusted if others else None, rest)


def age_between_bands(result: Result) -> AgeCut | None:
    """The age at which a gap is shown, unless the answer's own groups divide there."""
    cut = ages.shown(result.get(AGE_CUTS))
    return None if cut and any(cut.age in each.cuts for each in result.study.groupings) else cut


def broken_down(result: Result, group: Group) -> Passage:
    """What was found for another group follows what was found for `group`."""
    found, words = result.get(BREAKDOWN), Vocabulary.of(result)
    entries = found.entries if found else ()
    each = (leading((e for e in entries if e.column == column), group) for column in result.plan.by)
    told = [entry for entry in each if entry and is_notable(entry)][:MOST_BREAKDOWNS]
    page = PLACES.key if PLACES in job_named(result.plan.job).pages else "breakdown"
    links = [
        Link(f"See it by {words.column(e.column)}", page, e.group, columns=(e.column,))
        for e in told
    ]
    blocks = []
    for entry in told:
        own = [
            e for e in entries if (e.column, e.group) == (entry.column, group) and e is not entry
        ]
        turn = "There is a finding for another group." if own and not is_notable(own[0]) else None
        blocks.append(
            Paragraph(sentences(*(verdict(e, words) for e in own), turn, verdict(entry, words)))
        )
    return Passage(blocks, links)


def even_throughout(result: Result, group: Group) -> list[Paragraph]:
    """A breakdown that was asked for gets its answer, even if nothing stands out."""
    found, words = result.get(BREAKDOWN), Vocabulary.of(result)
    own = (e for e in (found.entries if found else ()) if e.group == group and len(e.tested) > 1)
    told = [e for e in own if e.column in result.plan.by and not is_notable(e)]
    return [Paragraph(verdict(each, words)) for each in told[:MOST_BREAKDOWNS]]


def where_to_start(result: Result) -> Message | None:
    """What to do about a step or an age at which people are lost."""
    steps = result.get(STEPS)
    if steps and any(each.loses for each in notable(steps)):
        return say(
            "Start with the step at which a group is lost: find out who decides there, and by "
            "what rule."
        )
    if not (cut := ages.shown(result.get(AGE_CUTS))):
        return None
    return say(
        "Ask those who decided for their reasons, and compare the reasons given for {people} aged "
        "{age} and over with those for younger ones.",
        about=cut.test.people,
        people=Vocabulary.of(result).people,
        age=fixed(cut.age),
    )


def locates(result: Result) -> bool:
    """Whether one of these names a step or an age at which a group is lost."""
    steps = result.get(STEPS)
    return bool((steps and notable(steps)) or ages.shown(result.get(AGE_CUTS)))
