"""How well the other columns together give a group away, before and after obscuring."""

from fairdesk.engine.methods.proxies.leakage import FEWEST_IN_GROUP, MOST_GROUPS, Leakage
from fairdesk.engine.methods.proxies.stand_ins import Proxies
from fairdesk.report.blocks import Block, Paragraph, Row, Table
from fairdesk.report.numbers import TOO_FEW, Number, percent
from fairdesk.report.words import listing


def leakage_blocks(proxies: Proxies) -> list[Block]:
    rows = tuple(
        Row(
            (
                listing(each.protected),
                Number(each.groups, "count"),
                Number.of(each.before, "percent", TOO_FEW),
                Number.of(each.after, "percent", TOO_FEW),
                Number(each.chance, "percent"),
            )
        )
        for each in proxies.leakages
    )
    note = (
        "The balanced error rate is how often the guess is wrong, with every group counting "
        "equally. The nearer to a blind guess, the better the group is hidden. Brackets hold 95% "
        "intervals."
    )
    if any(each.left_out for each in proxies.leakages):
        note += (
            f" Only the largest {MOST_GROUPS} groups with {FEWEST_IN_GROUP} or more people among "
            "those tested are guessed."
        )
    header = ("Protected", "Groups", "Wrong before", "Wrong once obscured", "Blind guess")
    title = "Guessing the group from all the other columns"
    return [*map(_verdict, proxies.leakages), Table(title, header, rows, note)]


def _verdict(each: Leakage) -> Paragraph:
    name = listing(each.protected)
    if not (each.before.interval and each.after.interval and each.chance):
        return Paragraph(f"How well {name} can be guessed is undefined: {each.before.reason}.")
    before, after, blind = (
        percent(rate) for rate in (each.before.value, each.after.value, each.chance)
    )
    if each.before.interval[1] >= each.chance:
        return Paragraph(
            f"Even together, the other columns could not be shown to give {name} away: a guess "
            f"from them is wrong {before} of the time, and a blind one {blind}."
        )
    start = (
        f"Together the other columns give {name} away in part: a guess from them is wrong {before} "
        f"of the time, and a blind one {blind}. Once they are obscured it is wrong {after} of the "
        "time"
    )
    if each.after.interval[1] < each.chance:
        return Paragraph(f"{start}, so combinations of columns still leak something.", "warning")
    return Paragraph(f"{start}, which cannot be told from a blind guess.")
