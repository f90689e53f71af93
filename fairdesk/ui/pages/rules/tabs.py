"""The Rules page's lists."""

from collections.abc import Iterator, Sequence
from functools import partial

from fairdesk.engine.arrays import Mask
from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.expansion import EXPANSION, RULE_SCORES
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.methods.rules import RULE_ACCURACY, RULE_LIST, SUBGROUPS
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph
from fairdesk.report.sections.rules import (
    contexts,
    expansion,
    leaning,
    rule_list,
    scores,
    subgroups,
)
from fairdesk.ui.pages.base import failure_text
from fairdesk.ui.pages.rules.browser import Browser
from fairdesk.ui.pages.rules.links import onward
from fairdesk.ui.widgets.basics import Action


def _rule_links(tab: Browser, result: Result, rule: int) -> Iterator[Action]:
    found = result.get(EXPANSION)
    place = found.leaning(rule).context if found and rule < len(found.rules) else None
    if found and place is not None:
        yield "Its context", partial(tab.context_wanted.emit, place)
        yield from onward(tab.session, result, found.contexts[place])


class LeaningTab(Browser):
    stages = (RULE_LIST, EXPANSION)
    extras = (RULE_ACCURACY, FINDINGS)
    lines = "rules"
    left_percent = 44
    introduction = staticmethod(leaning.introduction)
    whole_table = staticmethod(leaning.leaning_table)

    def conditions(self, result: Result) -> Sequence[tuple[Condition, ...]]:
        found = result[EXPANSION]
        return [found.rules[each.rule].rule.conditions for each in found.ranking]

    def describe(self, result: Result, place: int) -> Sequence[Block]:
        return expansion.opening(result, result[EXPANSION].ranking[place].rule, ranked=True)

    def explain(self, result: Result, place: int) -> Sequence[Block]:
        return expansion.workings(result, result[EXPANSION].ranking[place].rule)

    def links(self, result: Result, place: int) -> Iterator[Action]:
        return _rule_links(self, result, result[EXPANSION].ranking[place].rule)


class RuleListTab(Browser):
    stages = (RULE_LIST,)
    extras = (RULE_ACCURACY, EXPANSION, FINDINGS)
    lines = "rules"
    introduction = staticmethod(rule_list.introduction)
    whole_table = staticmethod(rule_list.rule_table)
    explain = staticmethod(expansion.workings)

    def conditions(self, result: Result) -> Sequence[tuple[Condition, ...]]:
        return [rule.conditions for rule in result[RULE_LIST].rules]

    def describe(self, result: Result, place: int) -> Sequence[Block]:
        blocks = expansion.opening(result, place)
        if failure := result.failures.get(EXPANSION.name):
            blocks.append(
                Paragraph(f"Rules could not be scored. {failure_text(failure)}", "warning")
            )
        elif EXPANSION in result.stages and EXPANSION.name not in result.finished:
            blocks.append(Paragraph("Its expansion has not been worked out yet.", "note"))
        return blocks

    def links(self, result: Result, place: int) -> Iterator[Action]:
        return _rule_links(self, result, place)

    def covered(self, result: Result, place: int) -> Mask:
        return result[RULE_LIST].taken_by(place, result.study.columns)


class ContextsTab(Browser):
    stages = (EXPANSION,)
    extras = (FINDINGS,)
    lines = "contexts"
    left_percent = 56
    introduction = staticmethod(contexts.introduction)
    whole_table = staticmethod(contexts.context_table)
    describe = staticmethod(contexts.opening)

    def conditions(self, result: Result) -> Sequence[tuple[Condition, ...]]:
        return [context.conditions for context in result[EXPANSION].contexts]

    def explain(self, result: Result, place: int) -> Sequence[Block]:
        return [contexts.context_groups(result, result[EXPANSION].contexts[place])]

    def links(self, result: Result, place: int) -> Iterator[Action]:
        ranking = result[EXPANSION].ranking
        first = next(at for at, each in enumerate(ranking) if each.context == place)
        yield "Its rule", partial(self.rule_wanted.emit, first)
        yield from onward(self.session, result, result[EXPANSION].contexts[place])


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
        return [each.rule.conditions for _, each in scores.scored_rules(result)]

    def covered(self, result: Result, place: int) -> Mask:
        if place < len(result[RULE_SCORES].rule_list):
            return result[RULE_LIST].taken_by(place, result.study.columns)
        return super().covered(result, place)
