"""One column's values by group, before and after obscuring."""

from fairdesk.engine.methods.proxies.stand_ins import Proxies, StandIn
from fairdesk.report.blocks import Bar, BarChart, Row, Table
from fairdesk.report.messages import Name, Vocabulary, category, say
from fairdesk.report.numbers import count, rate


def distribution_chart(words: Vocabulary, proxies: Proxies, each: StandIn) -> BarChart:
    """One group beside its reference, and that group once obscured."""
    labels, reference = proxies.groups[each.protected], proxies.references[each.protected]
    group = each.group or next(label for label in labels if label != reference)
    own, theirs = (words.label(((each.protected, label),)) for label in (group, reference))
    first, second = labels.index(group), labels.index(reference)
    series = (
        (own, each.before[first], each.shares[first]),
        (theirs, each.before[second], each.shares[second]),
        (say("{group}, once obscured", group=own), each.after[first], each.shares_after[first]),
    )
    bars = tuple(
        Bar(value, float(shares[at]), series=name, people=int(people[at]), families=(name,))
        for at, value in enumerate(_values(each))
        for name, people, shares in series
    )
    column = words.column(each.column)
    return BarChart(
        say(
            "{column} by {protected}, before and after obscuring",
            column=column,
            protected=words.column(each.protected),
        ),
        say(
            "The share at each value of {column}: for the group, for its reference, and for the "
            "group once the column is obscured.",
            column=column,
        ),
        "Share of the group",
        "percent",
        bars,
        keep_order=True,
    )


def distribution_table(words: Vocabulary, proxies: Proxies, each: StandIn) -> Table:
    states = (
        ("As they are", each.before, each.shares),
        ("Obscured", each.after, each.shares_after),
    )
    rows = (
        Row(
            (
                words.label(((each.protected, label),)),
                when,
                count(int(people.sum())),
                *map(rate, shares.tolist()),
            ),
            people=int(min(people[people > 0], default=1)),
            families=(when,),
        )
        for when, counts, spread in states
        for label, people, shares in zip(
            proxies.groups[each.protected], counts, spread, strict=True
        )
    )
    return Table(
        say("{column} in every group", column=words.column(each.column)),
        ("Group", "Values", "How many", *_values(each)),
        tuple(rows),
        "Rows move whole, so a very small group cannot match the others exactly.",
    )


def _values(each: StandIn) -> list[Name]:
    return [category(((each.column, label),)) for label in each.bins]
