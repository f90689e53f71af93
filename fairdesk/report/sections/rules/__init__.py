"""The report's section on rules and contexts. The Rules page shows the same blocks."""

from dataclasses import replace

from fairdesk.engine.methods.expansion import EXPANSION, MERGED_RULES, RELEARNING, RULE_SCORES
from fairdesk.engine.methods.rules import RULE_LIST, SUBGROUPS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, Table, details
from fairdesk.report.sections.rules import contexts, rule_list, scores, subgroups
from fairdesk.report.sections.rules.phrases import capped
from fairdesk.report.words import counted, listing

MOST_RULES = 500
LEADING_ROWS = 5
CONTEXTS_BY_GROUP = 2


def _filled(table: Table) -> list[Table]:
    return [capped(table, MOST_RULES).leading_with(LEADING_ROWS)] if table.rows else []


def _build(result: Result) -> list[Block]:
    blocks: list[Block] = []
    expansion = result.get(EXPANSION)
    if result.get(RULE_LIST):
        blocks += [Heading("The rule list"), *rule_list.introduction(result)]
        blocks += _filled(rule_list.rule_table(result, with_contexts=True))
    if expansion:
        confirmed = any(context.confirmed for context in expansion.contexts)
        blocks += [Heading("Contexts"), *contexts.introduction(result)]
        if expansion.contexts:
            blocks += details(
                [capped(contexts.varied_table(result, LEADING_ROWS), MOST_RULES)], not confirmed
            )
        strongest = contexts.adverse(result)[:CONTEXTS_BY_GROUP]
        blocks += details(contexts.group_table(result, context) for context in strongest)
    if result.get(SUBGROUPS):
        table = _filled(subgroups.subgroup_table(result))
        found: list[Block] = [Heading("Subgroups"), *subgroups.introduction(result), *table]
        blocks += details(found, bool(blocks))
    return blocks + _other_scores(result)


def _other_scores(result: Result) -> list[Block]:
    blocks: list[Block] = []
    if result.get(RULE_SCORES):
        blocks += [*scores.introduction(result), *_filled(scores.score_table(result))]
    if merged := result.get(MERGED_RULES):
        table = scores.merged_table(result, merged.rules, "Rules learned by merging")
        blocks += _filled(table) or [Paragraph(table.note)]
    if result.get(RELEARNING):
        blocks += _filled(scores.relearning_table(result))
    return [Heading("Other ways to score a rule"), *blocks] if blocks else []


def _summary(result: Result) -> list[Paragraph]:
    expansion = result.get(EXPANSION)
    if expansion is None:
        return rule_list.introduction(result) if result.get(RULE_LIST) else []
    names = f"{listing(expansion.obscured)}, directly or through stand-ins"
    confirmed = [context for context in expansion.contexts if context.confirmed]
    if not confirmed:
        return [Paragraph(f"No context was confirmed in which the decision leans on {names}.")]
    count = counted(len(confirmed), "confirmed context", "confirmed contexts")
    text = f"In {count}, rules that imitate the decision lean on {names}."
    caveat = "Contexts are not adjusted for anything, and may have a fair basis."
    if adverse := contexts.adverse(result):
        example = contexts.context_sentence(result, adverse[0])
        return [replace(example, text=f"{text} {example.text} {caveat}")]
    return [Paragraph(f"{text} {caveat}")]


METHOD = (
    "The rule list is learned by CN2: it finds the rule that best predicts the decision, sets "
    "aside the people whom it covers, and repeats. Its accuracy is measured by learning it on two "
    "thirds of the people and trying it on the rest, three times over. Subgroups come from CN2-SD, "
    "in which covered people count for less instead of being set aside.",
    "Each rule is then expanded: every condition is either kept or applied to an obscured column, "
    "from which the protected groups cannot be told apart. Among the versions that lose little "
    "quality, the one whose kept columns have the least influence is chosen, and its kept "
    "conditions are a context. A context is confirmed if its rate exceeds everyone else's by "
    "Fisher's exact test, at 5% after allowing for every context that could have been tried; if "
    "it falls unevenly on the protected groups; and if each of its conditions makes a difference.",
)

SECTIONS = (Section("rules", "Rules and contexts", _build, _summary, METHOD),)
