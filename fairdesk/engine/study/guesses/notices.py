"""Tells an audit what was guessed for it, and what it may have overlooked."""

from collections.abc import Iterator, Sequence

from fairdesk.engine.notices import Notice
from fairdesk.engine.plan import Plan
from fairdesk.engine.plan.questions import option
from fairdesk.engine.study.guesses.outcomes import neither
from fairdesk.engine.study.guesses.rows import Reasons
from fairdesk.engine.study.model import Study
from fairdesk.engine.wording import listing, quoted

_MOST_NAMED = 6


def guess_notices(study: Study, plan: Plan) -> Iterator[Notice]:
    """At most one notice of each kind, however many columns it concerns."""
    guesses = study.guesses
    kinds = (
        ("later", plan.later, guesses.later, "set after the decision"),
        ("copies", plan.copies, guesses.copies, "copied from a protected column"),
    )
    used = {column.name for column in study.ordinary}
    if plan.layout:
        yield _about_layout(study, plan)
    for flag, chosen, reasons, what in kinds:
        if plan.job and chosen and not plan.layout:
            fact = f"Not used, as {what}: {_with_reasons(sorted(chosen), reasons)}."
            advice = "To use such a column, untick it in Set-up, or pass --keep."
            yield Notice(_only(chosen), fact, advice=advice)
        # To keep a column is to have answered.
        if doubted := [name for name in reasons if name in used and name not in plan.keep]:
            fact = (
                f"Used, though perhaps {what}: {_with_reasons(doubted, reasons)}. Such a column "
                "can seem to explain a gap that it does not."
            )
            advice = f"Say so in Set-up, or pass {option(flag, *doubted[:_MOST_NAMED])}."
            yield Notice(_only(doubted), fact, warning=True, advice=advice)
    yield from _about_rows(study, plan)
    yield from _about_references(study, plan)


def _about_layout(study: Study, plan: Plan) -> Notice:
    """One notice for all that a layout settles, which would otherwise take dozens."""
    fact = f"The file was recognised as {plan.layout}, and its codes were labelled."
    if study.has_decision and not study.outcome.numeric:
        fact += f" The good outcome is {quoted(study.outcome.good_labels)}."
    unused = (
        (plan.later, "set after the decision"),
        (plan.copies, "copied from a protected column"),
        (plan.ignore, "left out"),
    )
    for names, what in unused:
        fact += f" Not used, as {what}: {quoted(sorted(names), 3)}." if names else ""
    return Notice(None, fact, advice="Set-up shows every choice, and an option overrides it.")


def _about_rows(study: Study, plan: Plan) -> Iterator[Notice]:
    outcome, person, weight = study.outcome, study.guesses.person, study.guesses.weight
    if plan.job and not plan.layout and study.has_decision and not outcome.numeric:
        # A job may have guessed it.
        fact = f"The good outcome is {quoted(outcome.good_labels)}."
        if plan.actual:
            fact += f' It was merited where "{plan.actual[0]}" is "{plan.actual[1]}".'
        yield Notice(outcome.name, fact)
    undecided = [each for each in neither(outcome.column) if each not in outcome.good_labels]
    if undecided and not plan.leave_out:
        fact = (
            f"{quoted(undecided)} counted as a bad outcome, though no decision may have been made."
        )
        advice = f"Mark it as neither in Set-up, or pass {option('leave-out', *undecided)}."
        yield Notice(outcome.name, fact, warning=True, advice=advice)
    if person and plan.cluster is None and study.cluster is None:
        fact = (
            f'"{person.value}" may say which rows are the same person, because {person.reason}. '
            "If so, results look surer than they are."
        )
        advice = f"Say so in Set-up, or pass {option('cluster', person.value)}."
        yield Notice(person.value, fact, warning=True, advice=advice)
    if weight and not plan.weight and plan.role(weight.value) is None:
        fact = f'"{weight.value}" looks like a survey weight, but the rows are not weighted by it.'
        advice = f"If it is one, say so in Set-up, or pass {option('weight', weight.value)}."
        yield Notice(weight.value, fact, advice=advice)


def _about_references(study: Study, plan: Plan) -> Iterator[Notice]:
    unnamed = [each for each in study.groupings if each.name not in dict(plan.reference)]
    if unnamed and study.has_decision:
        groups = listing(f'"{g.labels[g.default_reference]}" for "{g.name}"' for g in unnamed)
        fact = (
            f"The reference is {groups}: the largest group that fares at least as well as the "
            "average. It can change when the outcome does."
        )
        advice = "To keep it the same, choose it in Set-up, or pass --reference or --job."
        yield Notice(_only([each.name for each in unnamed]), fact, advice=advice)


def _with_reasons(names: Sequence[str], reasons: Reasons) -> str:
    alike: dict[str, list[str]] = {}
    for name in names:
        alike.setdefault(reasons.get(name, ""), []).append(name)
    parts = (
        quoted(each, _MOST_NAMED) + (f" ({why})" if why else "") for why, each in alike.items()
    )
    return "; ".join(parts)


def _only(names: Sequence[str]) -> str | None:
    return names[0] if len(names) == 1 else None
