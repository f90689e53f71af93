"""Carries a plan over to other files, whose columns may have been renamed."""

import difflib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TypeVar

from fairdesk.engine.audit.editing import without_columns
from fairdesk.engine.errors import InputError, suggestion
from fairdesk.engine.methods.findings import FINDINGS
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.additions import AddedFile, Addition, AppendRows, JoinColumns
from fairdesk.engine.plan.edits import Edit, RenameColumn, inputs_of, outputs_of
from fairdesk.engine.plan.questions import pair
from fairdesk.engine.plan.reading import Reading
from fairdesk.engine.progress import Progress
from fairdesk.engine.study import Study
from fairdesk.engine.table import Source, open_source
from fairdesk.engine.table.adding.assembly import additions_in, assemble, open_added
from fairdesk.engine.table.adding.keys import likely_key
from fairdesk.engine.table.source import Cells

# From 0 to 2: the likeness of the names plus the share of the values that both columns hold.
LIKELY_MATCH = 0.7
COMPARED_VALUES = 5000

T = TypeVar("T")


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
    # How the further tables, new or kept, are added.
    additions: tuple[Addition, ...] = ()


def match_columns(
    old: Source,
    plan: Plan,
    path: Path | None,
    progress: Progress,
    others: Mapping[AddedFile, Path] | None = None,
) -> Matching:
    """`path` replaces the first table, and `others` the added ones. The rest are kept."""
    before = assemble(old, plan.edits, progress).columns
    reading, new = plan.reading, old
    if path:
        reading, new = _reread(lambda how: (how, open_source(path, how, progress)), reading)
    new, additions = _added_again(replace(new, others={}), old, plan, others or {}, progress)
    known_as = {cells.name: cells.name for cells in before}
    for edit in plan.edits:
        if isinstance(edit, RenameColumn):
            known_as = {
                raw: edit.name if now == edit.column else now for raw, now in known_as.items()
            }
    spare = {cells.name: cells for cells in assemble(new, additions, progress).columns}
    same, lost = {}, {}
    for cells in before:
        name = known_as[cells.name]
        if found := next((each for each in (cells.name, name) if each in spare), None):
            same[name] = spare.pop(found).name
        else:
            lost[name] = cells
    return Matching(new, reading, same, _guesses(lost, spare), tuple(spare), additions)


def _reread(read: Callable[[Reading], T], reading: Reading) -> T:
    try:
        return read(reading)
    except InputError:
        # Last year's sheet or header row need not be this year's.
        return read(Reading())


def _added_again(
    new: Source, old: Source, plan: Plan, paths: Mapping[AddedFile, Path], progress: Progress
) -> tuple[Source, tuple[Addition, ...]]:
    done: list[Addition] = []
    for edit in sorted(additions_in(plan.edits), key=lambda edit: isinstance(edit, JoinColumns)):
        file, other = edit.file, old.others[edit.file]
        if file in paths:
            file, other = _reread(partial(open_added, paths[file], progress=progress), file.reading)
        columns = assemble(new, done, progress).columns
        ours, theirs = ({cells.name: cells for cells in each} for each in (columns, other.columns))
        if isinstance(edit, AppendRows):
            pairs = tuple((a, b) for a, b in edit.continues if a in theirs and b in ours)
            done.append(AppendRows(file, pairs))
        elif all(a in ours and b in theirs for a, b in edit.on):
            done.append(replace(edit, file=file))
        else:
            # A renamed key is found again by its values, and the join's notice names it.
            own, their = edit.on[0]
            key = likely_key(
                [ours[own]] if own in ours else columns,
                [theirs[their]] if their in theirs else other.columns,
            )
            if key is None or edit.on[1:]:
                raise InputError(
                    f"{file.name} was matched by {edit.key_text}, which the new data lacks. Give "
                    "those columns their old names."
                )
            done.append(replace(edit, file=file, on=(key,)))
        new = new.with_other(file, other)
    return new, tuple(done)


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


def to_compare(plan: Plan) -> Plan:
    """The plan for as much of the old audit as is set beside the new one."""
    is_benchmark = plan.has_benchmark and not plan.decision
    return plan if is_benchmark else replace(plan, only=(FINDINGS.name,), also=())


def pinned(plan: Plan, study: Study) -> Plan:
    """With the bands that the old data gave, so that the groups stay the same ones."""
    return replace(plan, bands=tuple((g.name, g.cuts) for g in study.groupings if g.cuts))


def carried_over(plan: Plan, matching: Matching, matches: Mapping[str, str | None]) -> Plan:
    """The plan for the new file. `matches` answers for each missing column; None drops it.

    Matched columns take their old names, so that findings and notes can be compared.
    """
    _check(matching, matches)
    pairs = matching.same | {old: new for old, new in matches.items() if new}
    edits: list[Edit] = [*matching.additions]
    edits += [RenameColumn(new, old) for old, new in pairs.items() if new != old]
    gone = {old for old, new in matches.items() if not new}
    for edit in plan.edits:
        if isinstance(edit, RenameColumn | Addition):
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
    # Row numbers mean other people in another file.
    return without_columns(replace(plan, not_raised=()), gone)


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
