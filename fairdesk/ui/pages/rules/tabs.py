"""The Rules page's lists."""

from collections.abc import Sequence

from fairdesk.engine.arrays import Mask
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.expansion import EXPANSION, RULE_SCORES
from fairdesk.engine.methods.rules import RULE_ACCURACY, RULE_LIST, SUBGROUPS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph
from fairdesk.report.sections.rules import contexts, rule_list, scores, subgroups
from fairdesk.ui.pages.base import failure_text
from fairdesk.ui.pages.rules.browser import Browser


class RuleListTab(Browser):
    stages = (RULE_LIST,)
    extras = (RULE_ACCURACY, EXPANSION)
    lines = "rules"
    introduction = staticmethod(rule_list.introduction)
    whole_table = staticmethod(rule_list.rule_table)

    def conditions(self, result: Result) -> Sequence[tuple[Condition, ...]]:
        return [rule.conditions for rule in result[RULE_LIST].rules]

    def describe(self, result: Result, place: int) -> Sequence[Block]:
        blocks = rule_list.rule_details(result, place)
        if failure := result.failures.get(EXPANSION.name):
            blocks.append(
                Paragraph(f"Rules could not be scored. {failure_text(failure)}", "warning")
            )
        elif EXPANSION.name not in result.finished:
            blocks.append(Paragraph("Its score has not been worked out yet.", "note"))
        return blocks

    def covered(self, result: Result, place: int) -> Mask:
        return result[RULE_LIST].taken_by(place, result.study.columns)


class ContextsTab(Browser):
    stages = (EXPANSION,)
    lines = "contexts"
    introduction = staticmethod(contexts.introduction)
    whole_table = staticmethod(contexts.context_table)
    describe = staticmethod(contexts.context_details)

    def conditions(self, result: Result) -> Sequence[tuple[Condition, ...]]:
        return [context.conditions for context in result[EXPANSION].contexts]


class SubgroupsTab(Browser):
    stages = (SUBGROUPS,)
    lines = "subgroups"
    introduction = staticmethod(subgroups.introduction)
    whole_table = staticmethod(subgroups.subgroup_table)
    describe = staticmethod(subgroups.subgroup_details)

    def conditions(self, result: Result) -> Sequence[tuple[Condition, ...]]:
        return [each.rule.conditions for each in result[SUBGROUPS].subgroups]


class ScoresTab(Browser):
    stages = (RULE_SCORES,)
    lines = "scored rules"
    offer = (
        "There are two other ways to score a rule, besides expansion. They learn the rules again "
        "on obscured data, which takes a little while."
    )
    offer_caption = "Compare the three scores"
    introduction = staticmethod(scores.introduction)
    whole_table = staticmethod(scores.score_table)
    describe = staticmethod(scores.score_details)

    def conditions(self, result: Result) -> Sequence[tuple[Condition, ...]]:
        return [each.rule.conditions for *_, each in scores.scored_rules(result)]

    def covered(self, result: Result, place: int) -> Mask:
        if place < len(result[RULE_SCORES].rule_list):
            return result[RULE_LIST].taken_by(place, result.study.columns)
        return super().covered(result, place)
