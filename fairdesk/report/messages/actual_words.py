"""What to call a score, and each side of the actual outcome."""

import re

from fairdesk.engine.result import Result
from fairdesk.engine.table.derive import ticked
from fairdesk.engine.table.inference.names import words_of
from fairdesk.report.messages.text import Message, Name, say
from fairdesk.report.messages.vocabulary import Vocabulary

# For a yes/no column whose name has this, what a no says and what a yes says.
_EVENTS = {
    r"(?<!violent )\b(recid\w*|re ?offen\w+)": (
        "were not counted as reoffending",
        "were counted as reoffending",
    ),
    r"\bre ?arrest\w*": ("were not arrested again", "were arrested again"),
    r"^(loan )?default(ed)?$": ("did not default", "defaulted"),
    r"^(loan )?repaid$": ("did not repay", "repaid"),
    r"^did well\b": ("did not do well", "did well"),
}
_PERIOD = re.compile(r"\b(one|two|three|four|five|six|\d+) ?(year|yr|month)s?\b")
_NEGATED = re.compile(r"\b(no|not|non|never|free|without)\b")


def actual_phrases(words: Vocabulary) -> tuple[Name, Name]:
    """What follows "who", for those who merited the good outcome and for the others."""
    name, value = words.study.basis.actual or ("", "")
    column, plain = words.study.table.column(name), words_of(name)
    called, yes = words.column(name), ticked(column)
    phrases = (f"had “{value}” under {called}", f"did not have “{value}” under {called}")
    known = (pair for pattern, pair in _EVENTS.items() if re.search(pattern, plain))
    if yes is not None and not _NEGATED.search(plain) and (pair := next(known, None)):
        phrases = (pair[1], pair[0]) if yes[column.code_of_typed(value)] else pair
        if period := _PERIOD.search(plain):
            unit = "month" if period[2].startswith("m") else "year"
            within = f"within {period[1]} {unit}{'s' * (period[1] not in ('one', '1'))}"
            phrases = (f"{phrases[0]} {within}", f"{phrases[1]} {within}")
    chosen = words.chosen
    return Name(chosen.merited or phrases[0], "word"), Name(chosen.unmerited or phrases[1], "word")


def score_name(result: Result) -> Name:
    """What follows "by", such as "a risk score"."""
    plan = result.plan
    names = words_of(f"{plan.score or ''} {plan.decision}")
    usual = "the test" if re.search(r"\b(test|exam)\b", names) else "a scoring system"
    if Vocabulary.of(result).bad.endswith(" risk"):
        usual = "a risk-scoring tool"
    return Name(plan.reporting.words.score or usual)


def decided_by(outcome: Name, result: Result) -> Name | Message:
    """Where a score decides, the outcome says so: "rated high risk by COMPAS"."""
    if result.plan.job != "scores":
        return outcome
    return say("{outcome} by {score}", outcome=outcome, score=score_name(result))
