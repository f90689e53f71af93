"""The rules ranked by how far they lean on a protected column, and what each one's lean means."""

from fairdesk.engine.methods.expansion import EXPANSION, Expansion, Leaning, Tie
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Paragraph, Row, Table
from fairdesk.report.messages import Message, Name, Vocabulary, fixed, say, sentences
from fairdesk.report.numbers import Number, rate
from fairdesk.report.sections.rules.phrases import outcome_label
from fairdesk.report.sections.rules.rule_list import doubt, none_found

MOST_TIES = 2


def introduction(result: Result) -> list[Paragraph]:
    words, expansion = Vocabulary.of(result), result[EXPANSION]
    leaning, protected = (
        sum(each.confirmed for each in expansion.ranking),
        words.columns(expansion.obscured, "or"),
    )
    if not expansion.rules:
        return [none_found(words)]
    learned = say(
        "These {count} rules are patterns that fairdesk found in {decision}. They are not the "
        "rules that anyone, or any algorithm, is known to have used.",
        one="This rule is a pattern that fairdesk found in {decision}. It is not a rule that "
        "anyone, or any algorithm, is known to have used.",
        count=fixed(len(expansion.rules)),
        decision=words.decision,
    )
    if leaning:
        found = say(
            "{count} lean on {protected}: they work less well once it is hidden.",
            one="One leans on {protected}: it works less well once that is hidden.",
            count=fixed(leaning),
            protected=protected,
        )
    else:
        found = say(
            "No single rule is shown to lean on {protected}. Rules see only large differences, so "
            "this takes nothing from a gap that the Answer reports.",
            protected=protected,
        )
    return [Paragraph(sentences(learned, found)), *doubt(result)]


def leaning_table(result: Result) -> Table:
    """Rows are in the order of `Expansion.ranking`."""
    words, expansion = Vocabulary.of(result), result[EXPANSION]
    rows = []
    for each in expansion.ranking:
        rule = expansion.rules[each.rule].rule
        text = say(
            "If {conditions}, then {outcome}",
            conditions=words.where(rule.conditions),
            outcome=outcome_label(words, rule.outcome),
        )
        fall = Number(each.fall if each.context is not None else None, "points", blank="")
        rows.append(Row((text, _reason(words, expansion, each), fall), each.covered))
    note = say(
        "Rules that name {protected} come first, then those that use a stand-in. Within each, bad "
        "outcomes lead. Fall is how much less often the rule is right once {protected} is hidden "
        "in every column.",
        protected=words.columns(expansion.obscured, "or"),
    )
    return Table("Rules, those that lean most first", ("Rule", "Why", "Fall"), tuple(rows), note)


def meaning(result: Result, leaning: Leaning) -> Message:
    words, expansion = Vocabulary.of(result), result[EXPANSION]
    named, through, revealed = _parts(expansion, leaning)
    protected = words.columns(expansion.obscured, "or")
    many, columns, groups = fixed(len(through)), words.columns(through), words.columns(revealed)
    if leaning.kind == "either":
        return say(
            "This rule needs {protected}, either directly or through {columns}. It still works "
            "with one of the two hidden, but less well with both.",
            about=leaning.covered,
            protected=protected,
            columns=words.columns(_stand_ins(expansion, leaning)),
        )
    if leaning.confirmed and leaning.substitutes:
        return say(
            "This rule needs {protected}, and gets it either from “{first}” or from “{second}”.",
            about=leaning.covered,
            protected=protected,
            first=words.where(leaning.crux),
            second=words.where(leaning.substitutes),
        )
    if leaning.kind == "direct":
        first = say(
            "This rule works only because it uses {protected} itself."
            if leaning.wholly
            else "This rule works as well as it does only because it uses {protected} itself.",
            about=leaning.covered,
            protected=words.columns(named),
        )
        also = say(
            "It also needs what {columns} reveal about {protected}.",
            one="It also needs what {columns} reveals about {protected}.",
            count=many,
            columns=columns,
            protected=groups,
        )
        return sentences(first, also if leaning.ties else None)
    if leaning.kind == "indirect":
        return say(
            "This rule works only because {columns} reveal {protected}."
            if leaning.wholly
            else "This rule works as well as it does only because {columns} reveal {protected}.",
            one="This rule works only because {columns} reveals {protected}."
            if leaning.wholly
            else "This rule works as well as it does only because {columns} reveals {protected}.",
            about=leaning.covered,
            count=many,
            columns=columns,
            protected=groups,
        )
    if leaning.kind == "unconfirmed":
        return say(
            "This rule works less well once {protected} is hidden, but that could be chance.",
            protected=protected,
        )
    if leaning.kind == "spare":
        return say(
            "This rule names {protected}, but works about as well without it.",
            protected=words.columns(named),
        )
    if leaning.kind == "none":
        return say("This rule works about as well once {protected} is hidden.", protected=protected)
    return say(
        "This rule works only on those whom the rules before it leave, so it cannot be tested for "
        "leaning on {protected}.",
        protected=protected,
    )


def evidence(result: Result, leaning: Leaning) -> Message:
    """What each condition that the rule needs reveals, and whether the analyst accepts it."""
    words = Vocabulary.of(result)
    if not leaning.confirmed:
        return sentences()
    _, through, _ = _parts(result[EXPANSION], leaning)
    if leaning.kind == "either":
        through = _stand_ins(result[EXPANSION], leaning)
    accepted = [name for name in through if name in result.plan.justified]
    return sentences(
        *(tie_sentence(words, words.where([each]), tie) for each, tie in leaning.ties[:MOST_TIES]),
        say("You accepted {columns} as a fair basis.", columns=words.columns(accepted))
        if accepted
        else None,
    )


def tie_sentence(words: Vocabulary, conditions: Name, tie: Tie) -> Message:
    return say(
        "The condition “{conditions}” fits {own} of {group} and {theirs} of {reference}.",
        about=tie.people,
        conditions=conditions,
        group=words.group(tie.group),
        reference=words.group(tie.reference),
        own=rate(tie.shares[0]),
        theirs=rate(tie.shares[1]),
    )


def _reason(words: Vocabulary, expansion: Expansion, leaning: Leaning) -> Message:
    named, through, revealed = _parts(expansion, leaning)
    if leaning.kind == "direct":
        return say("Uses {protected} itself", protected=words.columns(named))
    if leaning.kind == "either":
        return say(
            "Needs {protected}, directly or through {columns}",
            protected=words.columns(expansion.obscured, "or"),
            columns=words.columns(_stand_ins(expansion, leaning)),
        )
    if leaning.kind == "indirect":
        return say(
            "{columns} reveal {protected}",
            one="{columns} reveals {protected}",
            count=fixed(len(through)),
            columns=words.columns(through),
            protected=words.columns(revealed),
        )
    if leaning.kind == "spare":
        return say("Does as well without {protected}", protected=words.columns(named))
    if leaning.kind == "none":
        return say("No sign of leaning")
    return say("Could be chance" if leaning.kind == "unconfirmed" else "Cannot be tested alone")


def _stand_ins(expansion: Expansion, leaning: Leaning) -> list[str]:
    """The columns that carry a rule once its conditions on protected columns are dropped."""
    is_named = any(each.column in expansion.obscured for each in leaning.crux)
    return list(
        dict.fromkeys(c.column for c in (leaning.substitutes if is_named else leaning.crux))
    )


def _parts(expansion: Expansion, leaning: Leaning) -> tuple[list[str], list[str], list[str]]:
    """The protected columns that it names, the others that it needs, and what those reveal."""
    expanded = expansion.rules[leaning.rule]
    columns = list(dict.fromkeys(c.column for c in expanded.context or expanded.rule.conditions))
    named = [name for name in columns if name in expansion.obscured]
    through = [condition.column for condition, _ in leaning.ties]
    ties = [tie for _, tie in leaning.ties]
    if not ties and leaning.context is not None:
        through = [name for name in columns if name not in named]
        ties = list(expansion.contexts[leaning.context].ties)
    revealed = [tie.column for tie in ties] or expansion.obscured
    return named, list(dict.fromkeys(through)), list(dict.fromkeys(revealed))
