"""The engine's notices, as a report may give them."""

from fairdesk.engine.notices import Notice
from fairdesk.report.messages.text import Message, Name, Who, name, say
from fairdesk.report.numbers import count


def notice_text(notice: Notice, individuals: bool = False) -> Name | Message:
    if notice.counted is None:
        return name(notice.reported(individuals))
    fact = name(notice.counted.fact)
    return say(
        "{fact} They number {count}.",
        about=Who(notice.counted.people, notice.counted.group),
        otherwise=fact,
        fact=fact,
        count=count(notice.counted.people),
    )
