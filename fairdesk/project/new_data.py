"""Carries a plan over to another file, whose columns may have been renamed."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from fairdesk.engine.audit.editing import without_columns
from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.edits import Edit, RenameColumn, inputs_of, outputs_of
from fairdesk.engine.plan.questions import pair
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.study import Study
from fairdesk.engine.table import Source, open_source
from fairdesk.engine.table.source import Cells

# From 0 to 2: the likeness of the names plus the share of the values that both columns hold.
LIKELY_MATCH = 0.7
COMPARED_VALUES = 5000


@dataclass(frozen=True)
class Matching:
    source: Source
    reading: Reading
    # The plan's name for each column that the new file has too, and the new file's name for it.
    same: dict[str, str]
    # The plan's other columns, each with the likeliest of the spare ones or None.
    missing: dict[str, str | None]
    # The new file's columns that the old one lacked.
    spare: tuple[str, ...]


def match_columns(old: Source, plan: Plan, path: Path, progress: Progress) -> Matching:
    try:
        reading, new = plan.reading, open_source(path, plan.reading, progress)
    except InputError:
        # Last year's sheet or header row need not be this year's.
        reading, new = Reading(), open_source(path, Reading(), progress)
    known_as = {cells.name: cells.name for cells in old.columns}
    for edit in plan.edits:
        if isinstance(edit, RenameColumn):
            known_as = {
                raw: edit.name if now == edit.column else now for raw, now in known_as.items()
            }
    spare = {cells.name: cells for cells in new.columns}
    same, lost = {}, {}
    for cells in old.columns:
        name = known_as[cells.name]
        if found := next((each for each in (cells.name, name) if each in spare), None):
            same[name] = spare.pop(found).name
        else:
            lost[name] = cells
    return Matching(new, reading, same, _guesses(lost, spare), tuple(spare))


def _guesses(lost: dict[str, Cells], spare: dict[str, Cells]) -> dict[str, str | None]:
    values = {
        c: set(c.values[:COMPARED_VALUES].to_pylist()) for c in (*lost.values(), *spare.values())
    }

    def likeness(old: Cells, new: Cells) -> float:
        names = difflib.SequenceMatcher(None, old.name.casefold(), new.name.casefold()).ratio()
        return names + len(values[old] & values[new]) / max(len(values[old] | values[new]), 1)

    scores = {(old, new): likeness(lost[old], spare[new]) for old in lost for new in spare}
    guesses: dict[str, str | None] = dict.fromkeys(lost)
    for old, new in sorted(scores, key=lambda names: -scores[names]):
        if scores[old, new] >= LIKELY_MATCH and not guesses[old] and new not in guesses.values():
            guesses[old] = new
    return guesses


def pinned(plan: Plan, study: Study) -> Plan:
    """With the bands that the old data gave, so that the groups stay the same ones."""
    return replace(plan, bands=tuple((g.name, g.cuts) for g in study.groupings if g.cuts))


def carried_over(plan: Plan, matching: Matching, matches: Mapping[str, str | None]) -> Plan:
    """The plan for the new file. `matches` answers for each missing column; None drops it.

    Matched columns take their old names, so that findings and notes can be compared.
    """
    _check(matching, matches)
    pairs = matching.same | {old: new for old, new in matches.items() if new}
    edits: list[Edit] = [RenameColumn(new, old) for old, new in pairs.items() if new != old]
    gone = {old for old, new in matches.items() if not new}
    for edit in plan.edits:
        if isinstance(edit, RenameColumn):
            continue
        if gone.intersection(inputs_of(edit)):
            gone.update(outputs_of(edit))
        else:
            edits.append(edit)
    needed = (plan.decision, plan.count, plan.weight, plan.cluster)
    for name in (*needed, *(condition.column for condition in plan.where)):
        if name in gone:
            raise InputError(
                f'The audit cannot be repeated without "{name}". Match it to a column.'
            )
    # With only some of its conditions, the group level would be about other people.
    within = plan.within if gone.isdisjoint(each.column for each in plan.within) else ()
    plan = replace(plan, reading=matching.reading, edits=tuple(edits), within=within)
    return without_columns(plan, gone)


def _check(matching: Matching, matches: Mapping[str, str | None]) -> None:
    for old, new in matches.items():
        if old not in matching.missing:
            raise InputError(f'"{old}" needs no match. {suggestion(old, matching.missing)}')
        if new and new not in matching.spare:
            raise InputError(f'"{new}" is not a spare column. {suggestion(new, matching.spare)}')
        if new and list(matches.values()).count(new) > 1:
            raise InputError(f'"{new}" is matched twice. Each column can stand for only one.')
    unanswered = {old: new for old, new in matching.missing.items() if old not in matches}
    if unanswered:
        options = " ".join(f'--match "{pair(old, new or "")}"' for old, new in unanswered.items())
        raise InputError(
            "The new file lacks some columns. Match each to its new name, or to nothing to go on "
            f"without it. Perhaps: {options}"
        )
