"""Sentences as data: whole-sentence templates, their typed values, and the analyst's words."""

from fairdesk.report.messages.notices import notice_text
from fairdesk.report.messages.text import (
    Message,
    Name,
    Value,
    Who,
    as_one,
    category,
    fixed,
    listed,
    name,
    names,
    say,
    sentences,
)
from fairdesk.report.messages.vocabulary import Vocabulary

__all__ = [
    "Message",
    "Name",
    "Value",
    "Vocabulary",
    "Who",
    "as_one",
    "category",
    "fixed",
    "listed",
    "name",
    "names",
    "notice_text",
    "say",
    "sentences",
]
