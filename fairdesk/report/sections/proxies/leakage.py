"""How well the other columns together give a group away, before and after obscuring."""

from fairdesk.engine.methods.proxies.leakage import FEWEST_IN_GROUP, MOST_GROUPS, Leakage
from fairdesk.engine.methods.proxies.stand_ins import Proxies
from fairdesk.report.blocks import Block, Paragraph, Row, Table
from fairdesk.report.messages import Vocabulary, fixed, name, say, sentences
from fairdesk.report.numbers import TOO_FEW, Number, count, rate


def leakage_blocks(words: Vocabulary, proxies: Proxies) -> list[Block]:
    rows = tuple(
        Row(
            (
                words.columns(each.protected),
                count(each.groups),
                Number.of(each.before, "percent", TOO_FEW),
                Number.of(each.after, "percent", TOO_FEW),
                rate(each.chance),
            )
        )
        for each in proxies.leakages
    )
    note = say(
        "How often the guess is wrong, with every known group counting equally (the balanced error "
        "rate). The nearer to a blind guess, the better the group is hidden. Brackets hold 95% "
        "intervals."
    )
    if any(each.left_out for each in proxies.leakages):
        limit = say(
            "Only the largest {most} groups with {fewest} or more among those tested are guessed.",
            most=fixed(MOST_GROUPS),
            fewest=fixed(FEWEST_IN_GROUP),
        )
        note = sentences(note, limit)
    header = ("Protected", "Groups", "Wrong before", "Wrong once obscured", "Blind guess")
    table = Table("Guessing the group from all the other columns", header, rows, note)
    return [*(_verdict(words, each) for each in proxies.leakages), table]


def _verdict(words: Vocabulary, each: Leakage) -> Paragraph:
    protected, everyone = words.columns(each.protected), words.study.people
    if each.before.value is None:
        reason = name(each.before.reason)
        return Paragraph(
            say(
                "How well {protected} can be guessed is undefined: {reason}.",
                protected=protected,
                reason=reason,
            )
        )
    leaks = each.shows(each.before)
    before = say(
        "Together the other columns give {protected} away in part: a guess from them is wrong "
        "{wrong} of the time, and a blind one {blind}."
        if leaks
        else "Together the other columns could not be shown to give {protected} away: a guess from "
        "them is wrong {wrong} of the time, and a blind one {blind}.",
        about=everyone,
        protected=protected,
        wrong=rate(each.before.value),
        blind=rate(each.chance),
    )
    if not leaks:
        return Paragraph(before)
    still = each.shows(each.after)
    after = say(
        "Once they are obscured it is wrong {wrong} of the time, so combinations of columns still "
        "leak something."
        if still
        else "Once they are obscured it is wrong {wrong} of the time, which cannot be told from a "
        "blind guess.",
        about=everyone,
        wrong=rate(each.after.value),
    )
    return Paragraph(sentences(before, after), "warning" if still else "plain")
