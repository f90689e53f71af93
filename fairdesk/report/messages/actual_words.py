"""What to call each side of the actual outcome, so that it can follow "who"."""

import re

from fairdesk.engine.table.derive import ticked
from fairdesk.engine.table.inference.names import words_of
from fairdesk.report.messages.text import Name
from fairdesk.report.messages.vocabulary import Vocabulary

# For a yes/no column whose name has this, what a no says and what a yes says.
_EVENTS = {
    r"(?<!violent )\b(recid\w*|re ?offen\w+)": (
        "had no new offence on record",
        "had a new offence on record",
    ),
    r"\bre ?arrest\w*": ("were not arrested again", "were arrested again"),
    r"^(loan )?default(ed)?$": ("did not default", "defaulted"),
    r"^(loan )?repaid$": ("did not repay", "repaid"),
    r"^did well\b": ("did not do well", "did well"),
}
_NEGATED = re.compile(r"\b(no|not|non|never|free|without)\b")


def actual_phrases(words: Vocabulary) -> tuple[Name, Name]:
    """For those who merited the good outcome, and for the others."""
    name, value = words.study.basis.actual or ("", "")
    column, plain = words.study.table.column(name), words_of(name)
    called, yes = words.column(name), ticked(column)
    phrases = (f"had “{value}” under {called}", f"did not have “{value}” under {called}")
    known = (pair for pattern, pair in _EVENTS.items() if re.search(pattern, plain))
    if yes is not None and not _NEGATED.search(plain) and (pair := next(known, None)):
        phrases = (pair[1], pair[0]) if yes[column.code_of_typed(value)] else pair
    chosen = words.chosen
    return Name(chosen.merited or phrases[0], "word"), Name(chosen.unmerited or phrases[1], "word")
