"""Which columns stand in for a protected one, and whether the decision leans on them."""

from typing import Any, Literal

from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.methods.proxies import INFLUENCE, PROXIES
from fairdesk.engine.methods.proxies.stand_ins import CLEAR, STRONG, StandIn
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Cell, Paragraph, Row, Table
from fairdesk.report.messages import Message, Vocabulary, fixed, say, sentences
from fairdesk.report.numbers import TOO_FEW, Number

MOST_NAMED = 5
Lean = Literal["reveals", "gap", "uses", "follows", "unseen"]


def question(words: Vocabulary, protected: str) -> Message:
    return say(
        "Which columns stand in for {protected}, and does the decision lean on them?",
        protected=words.column(protected),
    )


def answer(result: Result, protected: str) -> Paragraph:
    words, tested = Vocabulary.of(result), result[PROXIES].of(protected)
    names, name = [each.column for each in tested if each.established], words.column(protected)
    parts = []
    if not tested:
        parts.append(
            say("There is no other column that could stand in for {protected}.", protected=name)
        )
    elif tested[0].auc.value is None:
        parts.append(
            say(
                "The groups of {protected} are too small to tell which columns stand in for it.",
                protected=name,
            )
        )
    elif not names:
        text = say(
            "No single column is shown to give {protected} away, but with groups this small one "
            "could have been missed."
            if any(each.could_be_clear for each in tested)
            else "No single column gives {protected} away.",
            protected=name,
        )
        parts.append(text)
    else:
        found = say(
            "{count} columns stand in for {protected}: {columns}.",
            one="One column stands in for {protected}: {columns}.",
            count=fixed(len(names)),
            protected=name,
            columns=words.columns(names, most=MOST_NAMED),
        )
        parts += [found, *_leaning(result, words, protected, names)]
    if others := [each for each in _channels(result, protected) if each not in names]:
        differs = say(
            "The groups do differ enough in {columns} for part of a gap to run that way.",
            columns=words.columns(others, most=MOST_NAMED),
        )
        parts.append(differs)
    return Paragraph(sentences(*parts), "lead")


def _channels(result: Result, protected: str) -> list[str]:
    """The columns through which the findings trace a gap between this column's groups."""
    found = result.get(FINDINGS)
    own = (each for each in (found.findings if found else ()) if protected in dict(each.group))
    named = (name for each in own if each.kind in ("proxy", "explained") for name in each.through)
    return [name for name in dict.fromkeys(named) if name not in result.study.protected]


def _lean(result: Result, column: str, protected: str) -> Lean:
    """The strongest thing that any measure shows, so that no chart or page can say more."""
    influences = result[INFLUENCE]
    stands_in = any(
        each.established for each in result[PROXIES].of(protected) if each.column == column
    )
    if stands_in and influences.relies(column, protected):
        return "reveals"
    if column in _channels(result, protected):
        return "gap"
    entry = influences.entry(column)
    return "uses" if entry.direct.established else "follows" if entry.loss.established else "unseen"


def _leaning(result: Result, words: Vocabulary, protected: str, names: list[str]) -> list[Message]:
    if not result.get(INFLUENCE):
        return []
    leans = {name: _lean(result, name, protected) for name in names}

    def named(*kinds: Lean) -> dict[str, Any]:
        own = [name for name in names if leans[name] in kinds]
        columns = words.columns(own, most=MOST_NAMED)
        return {"count": fixed(len(own)), "columns": columns} if own else {}

    parts = []
    if values := named("reveals"):
        text = say(
            "The decision leans on {columns}, and on what they reveal about {protected}.",
            one="The decision leans on {columns}, and on what it reveals about {protected}.",
            protected=words.column(protected),
            **values,
        )
        parts.append(text)
    if values := named("gap"):
        parts.append(say("Part of a gap between the groups runs through {columns}.", **values))
    if values := named("uses"):
        parts.append(say("The decision depends on {columns}.", **values))
    if values := named("follows"):
        text = say(
            "It depends on {columns}, or on columns that say the same."
            if parts
            else "The decision depends on {columns}, or on columns that say the same.",
            **values,
        )
        parts.append(text)
    return parts or [
        say(
            "The decision could not be shown to lean on them.",
            one="The decision could not be shown to lean on it.",
            count=fixed(len(names)),
        )
    ]


def stand_in_table(result: Result, protected: str) -> Table:
    """Rows are in the order of `Proxies.of`."""
    words, proxies = Vocabulary.of(result), result[PROXIES]
    name = words.column(protected)
    leans = {
        "reveals": say("Yes, and on what it reveals about {protected}", protected=name),
        "gap": say("Yes, and part of a gap runs through it"),
        "uses": say("Yes"),
        "follows": say("Yes, or on columns that say the same"),
        "unseen": say("Too little to see"),
    }
    rows, measured = [], result.get(INFLUENCE) is not None
    for each in proxies.of(protected):
        cells: list[Cell] = [
            words.column(each.column),
            _strength(words, each),
            Number.of(each.auc, "percent", TOO_FEW),
            Number(each.auc_after, "percent", blank=TOO_FEW),
        ]
        if measured:
            cells.insert(2, leans[_lean(result, each.column, protected)])
        rows.append(Row(tuple(cells), emphasised=each.established))
    header = (
        "Column",
        say("Stands in for {protected}?", protected=name),
        *(("Does the decision lean on it?",) if measured else ()),
        "Tells the group apart",
        "Once obscured",
    )
    note = say(
        "Tells the group apart: given one {person} from the group and one from among {reference}, "
        "how often the column alone says which is which (the AUC, with its 95% interval). A coin "
        "gets 50%.",
        person=words.person,
        reference=words.group(((protected, proxies.references[protected]),)),
    )
    title = say("What each column reveals about {protected}", protected=name)
    return Table(title, header, tuple(rows), note)


def _strength(words: Vocabulary, each: StandIn) -> Message:
    if each.auc.value is None or each.group is None:
        return say("Too few to tell")
    if not each.established:
        return say("Cannot tell" if each.could_be_clear else "Little or not at all")
    group = words.group(((each.protected, each.group),))
    if each.auc.value >= STRONG:
        return say("Strongly, for {group}", group=group)
    return say(
        "Yes, for {group}" if each.auc.value >= CLEAR else "Weakly, for {group}", group=group
    )
