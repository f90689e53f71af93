"""The rule list, in the order in which it is applied."""

from fairdesk.engine.methods.expansion import EXPANSION
from fairdesk.engine.methods.rules import RULE_ACCURACY, RULE_LIST
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Cell, Paragraph, Row, Table
from fairdesk.report.messages import Vocabulary, fixed, say, sentences
from fairdesk.report.numbers import Number, count, rate
from fairdesk.report.sections.rules.phrases import outcome_label, quality_note


def introduction(result: Result) -> list[Paragraph]:
    words, rules = Vocabulary.of(result), len(result[RULE_LIST].rules)
    if rules == 1:
        return [none_found(words)]
    parts = [
        say(
            "A list of {rules} rules was learned from the data, to imitate how {decision} is "
            "decided. The first that fits applies.",
            rules=fixed(rules),
            decision=words.decision,
        )
    ]
    if result.study.outcome.numeric:
        parts.append(say("They predict only whether it is in the upper or the lower half."))
    if held_out := result.get(RULE_ACCURACY):
        tried = say(
            "Rules learned this way are right for {accuracy} of {people} that they have not seen, "
            "against {baseline} from always guessing the commonest outcome.",
            about=result.study.people,
            accuracy=Number.of(held_out.accuracy, "percent"),
            people=words.people,
            baseline=rate(held_out.baseline.value),
        )
        parts.append(tried)
    return [Paragraph(sentences(*parts)), *doubt(result)]


def none_found(words: Vocabulary) -> Paragraph:
    text = say("No rule was found that helps to predict {decision}.", decision=words.decision)
    return Paragraph(text)


def doubt(result: Result) -> list[Paragraph]:
    held_out = result.get(RULE_ACCURACY)
    if held_out is None or held_out.beats_guessing:
        return []
    text = say("The rules do not clearly predict better than guessing, so any one may be chance.")
    return [Paragraph(text, "warning")]


def rule_table(result: Result) -> Table:
    words, expansion = Vocabulary.of(result), result.get(EXPANSION)
    rows = []
    for place, rule in enumerate(result[RULE_LIST].rules):
        cells: list[Cell] = [
            count(place + 1),
            words.where(rule.conditions, "no rule above fits"),
            outcome_label(words, rule.outcome),
            count(rule.covered),
            Number(rule.quality),
        ]
        if expansion:
            best = expansion.rules[place].best if rule.conditions else None
            cells.append(Number(best.score if best else None, blank="not scored"))
        rows.append(Row(tuple(cells), rule.covered, ("rule list",)))
    score = say(
        "Score adds up how much the decision depends on the columns that the rule cannot do "
        "without. It does not say how closely they are tied to a group."
    )
    note = sentences(
        say("A rule takes the {people} that fit it and no earlier rule.", people=words.people),
        quality_note(words),
        score if expansion else None,
    )
    header = ("No.", "If", "Then", "Takes", "Quality", *(("Score",) if expansion else ()))
    return Table("Rules in order", header, tuple(rows), note)
