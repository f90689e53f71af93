"""What the steps, the pools and the breakdown say at the top of the answer."""

from fairdesk.engine.methods.breakdown import BREAKDOWN
from fairdesk.engine.methods.pools import AGE_CUTS
from fairdesk.engine.methods.steps import STEPS
from fairdesk.engine.result import Result
from fairdesk.engine.stats.evidence import is_shown
from fairdesk.jobs import job_named
from fairdesk.jobs.declaration import PLACES
from fairdesk.report.blocks import Block, Paragraph
from fairdesk.report.messages import Vocabulary, name, say, sentences
from fairdesk.report.sections.answer.passage import Link, Passage
from fairdesk.report.sections.breakdown import is_notable, leading
from fairdesk.report.sections.breakdown.wording import verdict
from fairdesk.report.sections.pools import ages, groups, without_age
from fairdesk.report.sections.pools.telling import Telling
from fairdesk.report.sections.steps import figures, leading_group
from fairdesk.report.sections.steps.wording import at_step, closer, none_lost, notable

MOST_STEPS = 3
MOST_BREAKDOWNS = 2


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
    first, *rest = told
    after = say(
        "That step is the finding to act on. What follows is about who was chosen in the end, "
        "which rests on fewer people and can look better or worse than any one step."
    )
    blocks: list[Block] = [
        Paragraph(sentences(at_step(first, words), *closer(first, words)), "lead"),
        figures.passing_chart(steps.of(group), words),
        *(Paragraph(sentences(at_step(each, words), *closer(each, words))) for each in rest),
        Paragraph(after, "note"),
    ]
    return Passage(blocks, [link])


def within_pools(result: Result) -> Passage | None:
    tell, pools, cuts = Telling.of(result), without_age(result), result.get(AGE_CUTS)
    said: list[Block] = []
    cut = ages.leading(cuts) if cuts else None
    if cuts and cut and is_shown(cut.evidence):
        said += [Paragraph(ages.sentence(cuts, cut, tell), "lead"), ages.chart(cuts, tell)]
    by_age = bool(said)
    # Where there are steps, each is tested within its pools, and that is said beside it.
    pooled = pools and pools.columns and not any(result.plan.steps)
    first = groups.leading(pools) if pools and pooled else None
    if first and (is_shown(first.test.evidence) or not (cuts and cuts.cuts)):
        said.append(Paragraph(groups.sentence(first, tell), "plain" if by_age else "lead"))
    if by_age and cut and not any(cut.age in each.cuts for each in result.study.groupings):
        after = (
            "That is the finding to act on. What follows draws the line at another age, which "
            "mixes those people with others, so the gap can look weaker and less sure there."
        )
        said.append(Paragraph(after))
    link = Link("See it pool by pool", "breakdown", first.group if first else (), (), tell.pools)
    if result.plan.job == "layoffs":
        link = Link("See the list, group by group", "layoffs")
    return Passage(said, [link]) if said else None


def broken_down(result: Result) -> Passage | None:
    found, words = result.get(BREAKDOWN), Vocabulary.of(result)
    entries = found.entries if found else ()
    each = (leading(e for e in entries if e.column == column) for column in result.plan.by)
    told = [entry for entry in each if entry and is_notable(entry)][:MOST_BREAKDOWNS]
    page = PLACES.key if PLACES in job_named(result.plan.job).pages else "breakdown"
    links = [
        Link(f"See it by {words.column(e.column)}", page, e.group, columns=(e.column,))
        for e in told
    ]
    return Passage([Paragraph(verdict(entry, words)) for entry in told], links) if told else None


def locates(result: Result) -> bool:
    """Whether one of these names a step or an age at which a group is lost."""
    steps, cuts = result.get(STEPS), result.get(AGE_CUTS)
    cut = ages.leading(cuts) if cuts else None
    return bool((steps and notable(steps)) or (cut and is_shown(cut.evidence)))
