"""The stage that takes the classic rule measures, and its settings."""

from fairdesk.engine.errors import InputError
from fairdesk.engine.methods.rule_measures.counting import ContextCounter
from fairdesk.engine.methods.rule_measures.direct import direct_rules
from fairdesk.engine.methods.rule_measures.indirect import rules_from_background, rules_in_table
from fairdesk.engine.methods.rule_measures.outputs import DirectRule, IndirectRule, RuleMeasures
from fairdesk.engine.settings import Setting
from fairdesk.engine.stage import Inputs, Stage

ALPHA = Setting[float](
    "rule_measures.alpha",
    "number",
    1.25,
    "Threshold (alpha)",
    "A rule is marked if it makes an outcome at least this many times as likely for a group.",
    low=1,
    high=1000,
)
FEWEST = Setting[int](
    "rule_measures.min_covered",
    "integer",
    10,
    "Fewest people in a classic rule",
    "A rule is tried only if it covers this many people, and leaves as many to compare with.",
    low=1,
)


def _run(inputs: Inputs) -> RuleMeasures:
    study, plan, progress = inputs.study, inputs.plan, inputs.progress
    alpha, fewest = ALPHA.of(plan), FEWEST.of(plan)
    direct: list[DirectRule] = []
    indirect: list[IndirectRule] = []
    direct_tried, indirect_tried, match = 0, 0, None
    if background := plan.background:
        if background.column not in (column.name for column in study.columns):
            raise InputError(
                f'The shares from {background.source} go by "{background.column}", which takes no '
                "part in the audit. Give that column back its role, or remove the second table."
            )
        indirect, indirect_tried, match = rules_from_background(
            study, background, alpha, fewest, progress
        )
        if match.unmatched_people:
            inputs.notify(
                f'{background.source} gives no shares for the "{match.column}" of '
                f"{match.unmatched_people:,} of the {study.people:,} people. They count among "
                "everyone, but under no rule.",
                match.column,
            )
    if study.groupings:
        counter = ContextCounter(study, plan, fewest, inputs.notify)
        blocks = list(counter.blocks(progress.part(0, 0.8)))
        direct, direct_tried = direct_rules(study, blocks, counter, alpha, fewest, progress)
        rules, tried = rules_in_table(study, blocks, counter.groups, alpha, fewest, progress)
        indirect, indirect_tried = indirect + rules, indirect_tried + tried
    return RuleMeasures(alpha, tuple(direct), tuple(indirect), direct_tried, indirect_tried, match)


RULE_MEASURES = Stage(
    "rule_measures",
    "Measuring elift and glift",
    RuleMeasures,
    _run,
    lambda found: {"rule_measures": found.to_json()},
    reads=("background", "reference"),
    settings=(ALPHA, FEWEST),
)
