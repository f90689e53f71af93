"""The answer in words, and each column's tie to a protected group."""

from collections.abc import Sequence

from fairdesk.engine.methods.proxies import Influences
from fairdesk.engine.methods.proxies.stand_ins import Proxies, StandIn
from fairdesk.report.blocks import Bar, BarChart, Cell, Paragraph, Row, Table
from fairdesk.report.numbers import TOO_FEW, Number, spell, spell_interval
from fairdesk.report.words import short_listing

MOST_NAMED = 5
# The AUC from which a stand-in is called strong, and clear.
STRONG, CLEAR = 0.75, 0.6


def question(protected: str) -> str:
    return f"Which columns stand in for {protected}, and does the decision lean on them?"


def answer(proxies: Proxies, influences: Influences | None, protected: str) -> Paragraph:
    tested = proxies.of(protected)
    names = [each.column for each in tested if each.established]
    if not tested:
        text = f"There is no other column that could stand in for {protected}."
    elif tested[0].auc.value is None:
        text = f"The groups of {protected} are too small to tell which columns stand in for it."
    elif not names:
        text = f"No single column was found to stand in for {protected}."
        if any(each.auc.interval and each.auc.interval[1] >= CLEAR for each in tested):
            text += " With this few people in some groups, one could have been missed."
    else:
        count = "One column stands" if len(names) == 1 else f"{len(names)} columns stand"
        text = f"{count} in for {protected}: {_named(names)}."
        if influences:
            text += f" {_leaning(influences, protected, names)}"
    return Paragraph(text, "lead")


def _leaning(influences: Influences, protected: str, names: Sequence[str]) -> str:
    through = [name for name in names if _relies(influences, name, protected)]
    used = [name for name in names if name not in through and _uses(influences, name)]
    them = "it" if len(names) == 1 else "them"
    if not through and not used:
        return f"The decision could not be shown to lean on {them}."
    sentences = []
    if through:
        reveal = "it reveals" if len(through) == 1 else "they reveal"
        sentences.append(
            f"The decision leans on {_named(through)}, and on what {reveal} about {protected}."
        )
    if used:
        start = "It also leans" if through else "The decision leans"
        reveal = "it reveals" if len(used) == 1 else "they reveal"
        sentences.append(
            f"{start} on {_named(used)}, though not measurably on what {reveal} about {protected}."
        )
    return " ".join(sentences)


def _named(names: Sequence[str]) -> str:
    return short_listing(names, MOST_NAMED)


def _relies(influences: Influences, column: str, protected: str) -> bool:
    return any(
        (each.column, each.protected) == (column, (protected,)) and each.loss.established
        for each in influences.reliances
    )


def _uses(influences: Influences, column: str) -> bool:
    return influences.entry(column).direct.established


def hiding_paragraph(influences: Influences, protected: str) -> Paragraph:
    loss = influences.entry(protected).loss
    start = (
        f"A model that imitates the decision is right for "
        f"{spell(influences.accuracy.value, 'percent')} of people. With {protected} hidden, "
        "in its own column and in every other,"
    )
    if loss.accuracy_loss and loss.accuracy.interval:
        interval = spell_interval(loss.accuracy.interval, "points")
        end = f"it loses {spell(loss.accuracy_loss, 'points')} (95% interval {interval})."
    elif loss.brier_loss:
        end = "it is right about as often, but the chances that it gives are measurably worse."
    else:
        end = "it does no measurably worse. That alone does not show that the groups fare alike."
    return Paragraph(f"{start} {end}")


def stand_in_table(proxies: Proxies, influences: Influences | None, protected: str) -> Table:
    """Rows are in the order of `Proxies.of`."""
    rows = []
    for each in proxies.of(protected):
        cells: list[Cell] = [
            each.column,
            _strength(each),
            Number.of(each.auc, "percent", TOO_FEW),
            Number(each.auc_after, "percent", blank=TOO_FEW),
        ]
        if influences:
            relies = _relies(influences, each.column, protected)
            leans = "Yes" if _uses(influences, each.column) else "No sign"
            cells.insert(2, f"Yes, and on what it reveals about {protected}" if relies else leans)
        rows.append(Row(tuple(cells), emphasised=each.established))
    leaning = ("Does the decision lean on it?",) if influences else ()
    header = ("Column", f"Stands in for {protected}?", *leaning)
    header += ("Tells the group apart", "Once obscured")
    note = (
        "Tells the group apart: given one person from the group and one from outside it, how often "
        "the column alone says which is which (the AUC, with its 95% interval). A coin gets 50%."
    )
    return Table(f"What each column reveals about {protected}", header, tuple(rows), note)


def _strength(each: StandIn) -> str:
    if each.auc.value is None:
        return "Too few to tell"
    if not each.established:
        could = each.auc.interval and each.auc.interval[1] >= CLEAR
        return "Cannot tell" if could else "Little or not at all"
    word = (
        "Strongly" if each.auc.value >= STRONG else "Yes" if each.auc.value >= CLEAR else "Weakly"
    )
    return f"{word}, for {each.group}"


def distribution_chart(proxies: Proxies, each: StandIn) -> BarChart:
    """One group against everyone else, and that group once obscured."""
    labels = proxies.groups[each.protected]
    group = labels[0] if each.group is None else each.group
    place = labels.index(group)
    rest = labels[1 - place] if len(labels) == 2 else "Everyone else"
    series = {
        group: each.before[place],
        rest: each.before.sum(axis=0) - each.before[place],
        f"{group}, once obscured": each.after[place],
    }
    bars = tuple(
        Bar(
            label,
            float(people[at] / people.sum()),
            series=name,
            people=int(people[at]),
            families=(name,),
        )
        for at, label in enumerate(each.bins)
        for name, people in series.items()
    )
    return BarChart(
        f"{each.column} by {each.protected}, before and after obscuring",
        f"The share of people at each value of {each.column}: for {group}, for the others, and for "
        f"{group} once the column is obscured.",
        "Share of the group",
        "percent",
        bars,
    )


def distribution_table(proxies: Proxies, each: StandIn) -> Table:
    rows = [
        Row(
            (
                label,
                when,
                Number(int(people.sum()), "count"),
                *(Number(float(share), "percent") for share in people / people.sum()),
            ),
            people=int(people[people > 0].min()),
            families=(when,),
        )
        for when, table in (("As they are", each.before), ("Obscured", each.after))
        for label, people in zip(proxies.groups[each.protected], table, strict=True)
    ]
    return Table(
        f"{each.column} in every group",
        (each.protected, "Values", "People", *each.bins),
        tuple(rows),
        "People move whole, so a very small group cannot match the others exactly.",
    )
