"""The report's last parts, with which someone else can check or repeat the audit."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

from fairdesk.engine.conditions import Condition
from fairdesk.engine.methods.proxies.export import LEVEL
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.additions import Addition
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.result import Result
from fairdesk.engine.stage import Stage
from fairdesk.engine.study.groups import Grouping
from fairdesk.report.blocks import Block, Bullets, Heading, Paragraph, Row, Section, Table
from fairdesk.report.messages import (
    Message,
    Vocabulary,
    fixed,
    name,
    names,
    notice_text,
    say,
    sentences,
)
from fairdesk.report.numbers import count
from fairdesk.report.words import conditions_text, good_outcome_text, listing, value_text
from fairdesk.version import __version__


def method(result: Result, sections: Sequence[Section]) -> tuple[Block, ...]:
    blocks: list[Block] = []
    said: set[str] = set()
    for section in sections:
        if fresh := [text for text in section.method if text not in said]:
            blocks += [Heading(name(section.title)), *(Paragraph(name(text)) for text in fresh)]
            said.update(fresh)
    if failures := failed_steps(result):
        blocks += [Heading("Steps that did not finish"), Bullets(failures)]
    return (*blocks, Heading("Privacy"), Paragraph(privacy_text(result.plan)))


def failed_steps(result: Result) -> tuple[str, ...]:
    def cause(stage: Stage[Any]) -> Message:
        step, error = name(stage.title), result.failures.get(stage.name)
        if error is None:
            return say("{step}: it had not run to its end.", step=step)
        return say("{step}: {error}", step=step, error=name(str(error) or type(error).__name__))

    return tuple(cause(stage) for stage in result.stages if stage.name not in result.finished)


def privacy_text(plan: Plan) -> Message:
    reporting = plan.reporting
    individuals = say(
        "At its author's choice, this report may hold rows about single people. Handle it as "
        "personal data."
        if reporting.individuals
        else "This report holds no row about a single person."
    )
    if reporting.smallest_cell <= 1:
        return sentences(
            individuals, say("No figure is withheld, however few people it speaks of.")
        )
    cells = say(
        "Figures for a group of fewer than {size} people read “withheld”; a small count within a "
        "larger group is shown. Where a total would give a withheld figure back, those of a larger "
        "group are withheld too, or rounded and marked “about”. Everyone still counts in the "
        "analysis.",
        size=fixed(reporting.smallest_cell),
    )
    return sentences(individuals, cells)


def ledger(result: Result) -> tuple[Block, ...]:
    account, words = result.study.ledger, Vocabulary.of(result)
    rows = [Row(("Read from the file", count(account.read)))]
    for entry in account.left_out:
        rows.append(Row((say("Left out: {reason}", reason=name(entry.reason)), count(entry.count))))
    rows.append(Row(("Audited", count(account.used)), emphasised=True))
    total = words.counted(account.people)
    note = say("The rows audited stand for {total}.", about=account.people, total=total)
    title, header = "What became of every row", ("Rows", "Number")
    blocks: list[Block] = [Table(title, header, tuple(rows), note if result.plan.count else "")]
    for entry in account.left_out:
        if entry.by_group:
            by_group = (
                Row((words.label(group), count(people)), people, (group[0][0],))
                for group, people in entry.by_group
            )
            title = say("Rows left out because {reason}", reason=name(entry.reason))
            blocks.append(Table(title, ("Group", "Rows"), tuple(by_group)))
    facts = (notice_text(notice, result.plan.reporting.individuals) for notice in result.notices)
    if notices := tuple(dict.fromkeys(filter(None, facts))):
        blocks += [Heading("Notices"), Bullets(notices)]
    return tuple(blocks)


def choices(result: Result, omitted: Sequence[Section]) -> tuple[Block, ...]:
    left_out = ("Sections left out of this report", "; ".join(each.title for each in omitted))
    # A choice is the analyst's own, and no figure about anyone.
    made = tuple(Row((what, name(how))) for what, how in (*_choices(result), left_out) if how)
    blocks: list[Block] = [Table("Choices about the data", ("Choice", "What was chosen"), made)]
    chosen = dict(result.plan.settings)
    used = [setting for stage in result.stages for setting in stage.settings]
    used += [LEVEL] if LEVEL.name in chosen else []
    settings = {
        setting.name: Row(
            (
                name(setting.label),
                name(setting.name),
                name(_plain(dict(setting.choices).get(value, value))),
            ),
            emphasised=setting.name in chosen and value != setting.default,
        )
        for setting in used
        for value in [setting.of(result.plan)]
    }
    if settings:
        rows = tuple(replace(row, detail=not row.emphasised) for row in settings.values())
        changed = any(row.emphasised for row in rows)
        header = ("Setting", "Its name for scripts", "Value")
        note = "Those in bold differ from this version's defaults." if changed else ""
        if not changed:
            blocks.append(Paragraph("Every setting of the methods is at this version's default."))
        blocks.append(Table("Settings of the methods", header, rows, note, detail=not changed))
    return tuple(blocks)


def _choices(result: Result) -> Iterator[tuple[str, str]]:
    study, plan, words = result.study, result.plan, Vocabulary.of(result)
    yield "Decision", study.outcome.name or "none: the table holds only those chosen"
    yield "Good outcome", good_outcome_text(study.outcome) if study.has_decision else ""
    yield "Score", plan.score or ""
    for each in plan.benchmark:
        shares = listing(f"{value} {100 * share:.6g}%" for value, share in each.shares)
        yield "Benchmark", f"{each.name or each.column}: {shares}"
    for grouping in study.groupings:
        yield "Protected", _protected(grouping, plan)
    if plan.background:
        column, source = name(plan.background.column), name(plan.background.source)
        yield "Group shares", say("by {column}, from {source}", column=column, source=source)
    ordinary = [column.name for column in study.ordinary]
    reviewed = (*plan.justified, *plan.suspect)
    yield "Justified: accepted as a fair basis", listing(plan.justified) or "none"
    yield "Suspect: no fair basis", listing(plan.suspect) or "none"
    yield "Not reviewed", listing(name for name in ordinary if name not in reviewed)
    yield "Outcomes left out: neither good nor bad", listing(filter(None, plan.leave_out))
    yield "Steps, earliest first", "; ".join(filter(None, plan.steps))
    yield "People compete within", listing(plan.pools)
    yield "Broken down by", listing(plan.by)
    yield "Set after the decision, so not used", listing(plan.later)
    yield "Copies of a protected column, so not used", listing(plan.copies)
    yield "Ignored by choice", listing(plan.ignore)
    yield "Ignored by default", listing(sorted(n for n in study.set_aside if not plan.role(n)))
    yield "People that a row stands for", plan.count or ""
    yield "Survey weight", plan.weight or ""
    yield "Rows belong together by", study.cluster or ""
    yield "Taken as no answer", "; ".join(" is ".join(pair) for pair in plan.unknown)
    yield "Taken as a real answer", "; ".join(" is ".join(pair) for pair in plan.known)
    yield "Marked as fixed from birth", listing(column for column, so in plan.fixed if so)
    yield "Marked as open to change", listing(column for column, so in plan.fixed if not so)
    if plan.actual:
        yield "What merited the good outcome", " is ".join(plan.actual)
    yield "Rows audited", conditions_text(plan.where, "all")
    yield "Reading the file", _fields(plan.reading)
    for edit in plan.edits:
        yield "Change to the data", edit.describe()
    yield "Order of causes", "; then ".join(map(listing, plan.order))
    yield "Arrows required in the graph", _arcs(plan.required_arcs)
    yield "Arrows forbidden in the graph", _arcs(plan.forbidden_arcs)
    yield "Arrows accepted as fair", _arcs(plan.justified_arcs)
    yield "Arrows marked as suspect", _arcs(plan.suspect_arcs)
    yield "Effects measured within", conditions_text(plan.within, "")
    yield "Only these steps were run", listing(plan.only)
    yield "Extra steps", listing(plan.also)
    yield "Short names of columns", "; ".join(" → ".join(pair) for pair in words.chosen.columns)
    for protected, label, called in words.chosen.groups:
        group = conditions_text([Condition(protected, "==", label)])
        yield "Name of a group", " → ".join((group, called))


def _protected(grouping: Grouping, plan: Plan) -> Message:
    column, reference = name(grouping.name), name(grouping.labels[grouping.reference(plan)])
    if not grouping.cuts:
        return say(
            "{column}; the reference group is {reference}", column=column, reference=reference
        )
    return say(
        "{column}, in the bands {bands}; the reference group is {reference}",
        column=column,
        bands=names(grouping.labels),
        reference=reference,
    )


def _arcs(arcs: Iterable[tuple[str, str]]) -> str:
    return "; ".join(f"{cause} → {effect}" for cause, effect in arcs)


def _fields(choice: Reading) -> str:
    """Whatever differs from its default, so that a new kind of choice is never left unsaid."""
    return "; ".join(
        f"{field.name.replace('_', ' ')}: {_plain(getattr(choice, field.name))}"
        for field in fields(choice)
        if getattr(choice, field.name) != field.default
    )


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return ", ".join(value) or "automatic"
    if isinstance(value, str):
        return {"\t": "tab", " ": "space", "": "none"}.get(value, value)
    return "automatic" if value is None else value_text(value)


def provenance(result: Result) -> tuple[Block, ...]:
    table = result.study.table
    text = say(
        "Made with fairdesk {version} from {file}. The same version, data and choices give the "
        "same figures. The data's SHA-256, a fingerprint that changes if a single character does, "
        "is {fingerprint}.",
        version=name(__version__),
        file=name(table.name),
        fingerprint=name(table.sha256),
    )
    added = (
        say(
            "That of {file}, which was added to it, is {fingerprint}.",
            file=name(edit.file.name),
            fingerprint=name(edit.file.sha256),
        )
        for edit in result.plan.edits
        if isinstance(edit, Addition)
    )
    return tuple(map(Paragraph, (text, *added)))
