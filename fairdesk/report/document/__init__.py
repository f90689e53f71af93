"""The whole report as blocks, from which every format is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.plan import Plan
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.report.blocks import Block, Paragraph, Section, details
from fairdesk.report.charts.captions import with_captions
from fairdesk.report.document.abridging import ABRIDGED, abridge
from fairdesk.report.document.appendix import choices, ledger, method, provenance
from fairdesk.report.document.summary import first_page, summaries_of
from fairdesk.report.privacy import Privacy
from fairdesk.report.sections import IN_FULL, SECTIONS
from fairdesk.version import __version__


@dataclass(frozen=True)
class Part:
    key: str
    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Document:
    title: str
    author: str
    byline: str
    # Page one, below the title.
    summary: tuple[Block, ...]
    parts: tuple[Part, ...]


def default_title(plan: Plan) -> str:
    return f"Fairness audit of {plan.decision}" if plan.decision else "Fairness audit"


def with_section(plan: Plan, key: str, included: bool) -> Plan:
    keys = [section.key for section in SECTIONS]
    if key not in keys:
        raise InputError(f'The report has no section "{key}". {suggestion(key, keys)}')
    return replace(plan, reporting=plan.reporting.with_section(key, included))


def chosen_sections(plan: Plan) -> list[Section]:
    return [s for s in SECTIONS if plan.reporting.includes(s.key, s.by_default)]


def assemble(result: Result, progress: Progress, in_full: bool = False) -> Document:
    """The sections that the analyst chose, with all that must stay private taken out."""
    reporting = result.plan.reporting
    chosen = chosen_sections(result.plan)
    in_full = in_full or IN_FULL in chosen
    wanted = [s for s in SECTIONS if reporting.includes(s.key, s.by_default or s.detail)]
    built: list[tuple[Section, Sequence[Block]]] = []
    for place, section in enumerate(wanted):
        progress.step(place / len(wanted))
        if blocks := section.build(result):
            built.append((section, details(blocks, section not in chosen)))
    sections = [section for section, _ in built if in_full or section in chosen]
    omitted = [section for section in SECTIONS if section.by_default and section not in chosen]
    opening = [] if in_full else [Paragraph(ABRIDGED)]
    parts = [
        *(Part(section.key, section.title, tuple(blocks)) for section, blocks in built),
        Part("method", "How the figures were made", (*opening, *method(result, sections))),
        Part("provenance", "Version and data", provenance(result)),
        Part("ledger", "The rows, and notices about the data", ledger(result)),
        Part("choices", "Every choice made", choices(result, omitted)),
    ]
    summaries = summaries_of(result, chosen)
    privacy = Privacy([*(part.blocks for part in parts), *summaries], result, progress)
    public = [with_captions(own, result) for own in privacy.parts]
    printed = (own if in_full else tuple(abridge(own)) for own in public)
    parts = [replace(part, blocks=own) for part, own in zip(parts, printed, strict=False) if own]
    title = " ".join(reporting.title.split()) or default_title(result.plan)
    author = " ".join(reporting.author.split())
    today = date.today()
    credit = f"Prepared by {author}" if author else "Prepared"
    byline = f"{credit} on {today.day} {today:%B %Y}, with fairdesk {__version__}"
    page_one = first_page(
        result, title, byline, public[len(public) - len(summaries) :], privacy.covers
    )
    return Document(title, author, byline, privacy.public(page_one), tuple(parts))
