"""The whole report as blocks, from which every format is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.methods.odds import ODDS
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.reporting import APPENDIX
from fairdesk.engine.progress import Progress
from fairdesk.engine.result import Result
from fairdesk.jobs import job_named
from fairdesk.report.blocks import Block, Heading, Paragraph, Section, details
from fairdesk.report.charts.captions import with_captions
from fairdesk.report.document.abridging import ABRIDGED, abridge
from fairdesk.report.document.appendix import choices, ledger, method, provenance
from fairdesk.report.document.brief import closing, colophon, explanation
from fairdesk.report.document.summary import covering, first_page
from fairdesk.report.logo import logo_png
from fairdesk.report.messages import name
from fairdesk.report.messages.vocabulary import after_were
from fairdesk.report.privacy import Privacy
from fairdesk.report.sections import IN_FULL, SECTIONS
from fairdesk.report.sections.answer import METHOD, lending, story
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
    # A brief is too short to need a list of its parts.
    has_contents: bool = True
    # A PNG, or nothing.
    logo: bytes = b""


def default_title(plan: Plan) -> str:
    words = plan.reporting.words
    called = (plan.better and words.amount) or dict(words.columns).get(
        plan.decision or "", plan.decision
    )
    if called == plan.decision and not plan.better and words.good:
        return f"Fairness audit: who was {after_were(words.good)}"
    if called == plan.decision and plan.job not in (None, "other"):
        return f"Fairness audit: {job_named(plan.job).title.lower()}"
    return f"Fairness audit of {called}" if called else "Fairness audit"


def with_section(plan: Plan, key: str, included: bool) -> Plan:
    keys = [section.key for section in SECTIONS]
    if key not in keys:
        raise InputError(f'The report has no section "{key}". {suggestion(key, keys)}')
    return replace(plan, reporting=plan.reporting.with_section(key, included))


def chosen_sections(plan: Plan) -> list[Section]:
    return [s for s in SECTIONS if plan.reporting.includes(s.key, s.by_default)]


def has_appendix(plan: Plan) -> bool:
    """A job's report is the brief. One that names no job has every section, as it always had."""
    by_default = plan.job is None or plan.reporting.includes(IN_FULL.key, False)
    return plan.reporting.includes(APPENDIX, by_default)


def with_appendix(plan: Plan, included: bool) -> Plan:
    return replace(plan, reporting=plan.reporting.with_section(APPENDIX, included))


def assemble(result: Result, progress: Progress, in_full: bool = False) -> Document:
    """The brief and the sections that the analyst chose, with all that is private taken out."""
    plan, told = result.plan, story(result)
    reporting, chosen = plan.reporting, chosen_sections(plan)
    # Without an answer there is no brief, and the sections are all that there is to say.
    appended = in_full or has_appendix(plan) or (told is None and result.study.has_decision)
    in_full = in_full or (IN_FULL in chosen and appended)
    built = _built(result, chosen, progress)
    sections = [section for section in built if in_full or section in chosen]
    omitted = [section for section in SECTIONS if section.by_default and section not in chosen]
    asked = [s for s in built if s in chosen and (s.in_brief or not (s.by_default or appended))]
    notes: list[Block] = [] if in_full else [Paragraph(ABRIDGED)]
    if told:
        notes += [Heading("The answer"), *(Paragraph(name(text)) for text in METHOD)]
        notes += [Paragraph(name(lending.METHOD))] if result.get(ODDS) else []
    front = [
        *explanation(told, appended),
        *((section.key, section.title, built[section]) for section in asked),
        *closing(told, result),
    ]
    back: list[tuple[str, str, Sequence[Block]]] = [
        *((s.key, s.title, blocks) for s, blocks in built.items() if s not in asked),
        ("method", "How the figures were made", (*notes, *method(result, sections))),
        ("provenance", "Version and data", provenance(result)),
        ("ledger", "The rows, and notices about the data", ledger(result)),
        ("choices", "Every choice made", choices(result, omitted)),
    ]
    # The brief hides what the whole report would, so that the two can be handed over together.
    page_one = first_page(result, told, chosen)
    privacy = Privacy([page_one, *(blocks for *_, blocks in (*front, *back))], result, progress)
    summary, *public = (with_captions(own, result) for own in privacy.parts)
    printed = (own if in_full else tuple(abridge(own)) for own in public)
    every = zip(front + back if appended else front, printed, strict=False)
    parts = [Part(key, title, own) for (key, title, _), own in every if own]
    if not appended:
        parts.append(Part("provenance", "About this report", privacy.public(colophon(result))))
    title = " ".join(reporting.title.split()) or default_title(plan)
    author = " ".join(reporting.author.split())
    today = date.today()
    credit = f"Prepared by {author}" if author else "Prepared"
    byline = f"{credit} on {today.day} {today:%B %Y}, with fairdesk {__version__}"
    summary = (*summary, *covering(privacy.covers, result))
    return Document(
        title, author, byline, summary, tuple(parts), appended, logo_png(reporting.logo)
    )


def _built(
    result: Result, chosen: Sequence[Section], progress: Progress
) -> dict[Section, Sequence[Block]]:
    """The sections that have anything to say, those that bear on the job's question first."""
    reporting, outline = result.plan.reporting, job_named(result.plan.job).outline
    wanted = [s for s in SECTIONS if reporting.includes(s.key, s.by_default or s.detail)]
    wanted.sort(key=lambda s: outline.index(s.key) if s.key in outline else len(outline))
    built: dict[Section, Sequence[Block]] = {}
    for place, section in enumerate(wanted):
        progress.step(place / len(wanted))
        if blocks := section.build(result):
            built[section] = details(blocks, section not in chosen)
    return built
