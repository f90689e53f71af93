"""The report's section on rules and contexts. The Rules page shows the same blocks."""

from fairdesk.engine.methods.expansion import EXPANSION, MERGED_RULES, RELEARNING, RULE_SCORES
from fairdesk.engine.methods.rules import RULE_LIST, SUBGROUPS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, Table, details
from fairdesk.report.messages import Vocabulary, fixed, say, sentences
from fairdesk.report.sections.rules import (
    contexts,
    expansion,
    leaning,
    rule_list,
    scores,
    subgroups,
)
from fairdesk.report.sections.rules.phrases import capped

MOST_RULES = 500
LEADING_ROWS = 5
CONTEXTS_BY_GROUP = 2
# Rules whose expansion is drawn. All but the first are detail.
DRAWN = 3


def _filled(table: Table) -> list[Table]:
    return [capped(table, MOST_RULES).leading_with(LEADING_ROWS)] if table.rows else []


def _build(result: Result) -> list[Block]:
    blocks: list[Block] = []
    found = result.get(EXPANSION)
    if found:
        blocks += [Heading("Rules that lean on a protected column"), *leaning.introduction(result)]
        places = [each.rule for each in found.ranking if each.confirmed][:DRAWN]
        blocks += details(_filled(leaning.leaning_table(result)), not places)
        for place in places:
            drawn = [
                *expansion.opening(result, place, ranked=True),
                *expansion.workings(result, place),
            ]
            blocks += details(drawn, place != places[0])
    if result.get(RULE_LIST):
        listed: list[Block] = [Heading("The rule list"), *rule_list.introduction(result)]
        blocks += details([*listed, *_filled(rule_list.rule_table(result))], bool(found))
    if found:
        confirmed = any(context.confirmed for context in found.contexts)
        blocks += details([Heading("Contexts"), *contexts.introduction(result)], not confirmed)
        if found.contexts:
            table = capped(contexts.varied_table(result, LEADING_ROWS), MOST_RULES)
            blocks += details([table], not confirmed)
        strongest = contexts.adverse(result)[:CONTEXTS_BY_GROUP]
        blocks += details(contexts.context_groups(result, context) for context in strongest)
    if result.get(SUBGROUPS):
        listed = [Heading("Subgroups"), *subgroups.introduction(result)]
        blocks += details([*listed, *_filled(subgroups.subgroup_table(result))], bool(blocks))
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
    found, words = result.get(EXPANSION), Vocabulary.of(result)
    if found is None:
        return rule_list.introduction(result) if result.get(RULE_LIST) else []
    confirmed = sum(context.confirmed for context in found.contexts)
    protected = words.columns(found.obscured, "or")
    if not confirmed:
        text = say(
            "No context was confirmed in which rules lean on {protected}. Rules see only large "
            "differences, so that does not rule out a gap.",
            protected=protected,
        )
        return [Paragraph(text)]
    text = say(
        "In {count} confirmed contexts, rules that imitate the decision lean on {protected}, "
        "directly or through stand-ins.",
        one="In one confirmed context, rules that imitate the decision lean on {protected}, "
        "directly or through a stand-in.",
        count=fixed(confirmed),
        protected=protected,
    )
    examples = (contexts.context_sentence(words, each) for each in contexts.adverse(result)[:1])
    return [Paragraph(sentences(text, *examples, contexts.caveat()))]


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
    "it falls unevenly on a group and its reference; and if each of its conditions makes a "
    "difference. These tests leave out people of unknown group, and allow for survey weights and "
    "clusters.",
)

SECTIONS = (Section("rules", "Rules and contexts", _build, _summary, METHOD),)
