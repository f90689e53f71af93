"""Says why an arc is there, and what a set of columns blocks."""

from collections.abc import Sequence
from itertools import pairwise

from fairdesk.engine.methods.graph import BlockSets, Graph, Path, Stability, Verdict, edits
from fairdesk.engine.methods.graph.model import Reason
from fairdesk.engine.plan import Arc, Plan
from fairdesk.report.messages import Message, Name, fixed, name, names, say, sentences
from fairdesk.report.numbers import spell
from fairdesk.report.words import listing


def block_set_text(cause: str, decision: str) -> Message:
    return say(
        "Part of a gap can run from {cause} to {decision} by way of other columns. Comparing only "
        "people who are alike in them closes those paths, so any gap that is left is direct. Such "
        "a set of columns is called a block set.",
        cause=name(cause),
        decision=name(decision),
    )


def path_text(graph: Graph, path: Path) -> Name:
    """Such as "race ↔ age → income". A dash is an undirected arc, and ↔ a shared background."""
    signs = dict.fromkeys(graph.arcs, "→") | {arc[::-1]: "←" for arc in graph.arcs}
    steps = (
        f" {signs.get(step) or ('↔' if graph.sharing.issuperset(step) else '—')} {step[1]}"
        for step in pairwise(path)
    )
    return name(path[0] + "".join(steps))


def set_text(columns: Sequence[str]) -> Name:
    return name(", ".join(columns) or "no columns")


def set_kind(sets: BlockSets, columns: tuple[str, ...]) -> str:
    if columns == sets.q:
        return "The decision's other causes (Q)"
    return "No column to spare" if columns in sets.minimal else "Larger than needed"


def sets_note(sets: BlockSets, cause: str, shown: int) -> Message:
    if not sets.sets:
        return say(
            "There is no block set: this graph makes {cause} an effect of the decision.",
            cause=name(cause),
        )
    return sentences(
        "If the graph is right, any of these sets will do.",
        "The list is complete."
        if sets.complete and shown >= len(sets.sets)
        else say("Only the first {count} are listed.", count=fixed(shown)),
    )


def verdict_text(graph: Graph, cause: str, verdict: Verdict) -> Message:
    if verdict.is_block_set:
        return say(
            "This is a block set: no other path from {cause} to {decision} stays open.",
            cause=name(cause),
            decision=name(graph.decision),
        )
    after = say(
        "It holds {them}, which the decision itself causes.", them=names(verdict.descendants)
    )
    return sentences(
        "This is not a block set.",
        after if verdict.descendants else None,
        say("This path stays open: {path}.", path=path_text(graph, verdict.open_path))
        if verdict.open_path
        else None,
    )


def missing_path_text(graph: Graph, cause: str, through: Sequence[str]) -> Message:
    """For a link from a rule or a finding that runs through these columns."""
    return say(
        "The graph has no path from {cause} to {decision} through {columns}. It is learned from "
        "coarse ranges of everyone's values, so it can miss what a rule or a finding shows.",
        cause=name(cause),
        decision=name(graph.decision),
        columns=names(through, "or"),
    )


def link_text(graph: Graph, plan: Plan, arc: Arc) -> str:
    """Why two columns are joined, or are not."""
    a, b = arc
    test = graph.evidence_on(a, b)
    if test is None:
        return ""
    among = f"among people alike in {listing(test.given)}" if test.given else "over everyone"
    p = f"p {'' if test.p < 0.001 else '= '}{spell(test.p, 'p')}"
    if test.separated:
        found = f"The data shows no link between {a} and {b} {among} ({p})."
        if graph.arc_between(a, b):
            return f"{found} The arrow is there only because you required it."
        return f"{found} That is not proof that there is none."
    found = f"{a} and {b} are linked in the data ({p}); no other column was there to hold fixed."
    if test.restored:
        found = (
            "The first search dropped this arrow, as it can where columns say much the same "
            f"or people are few. A closer test put it back: {a} and {b} are linked {among} ({p}), "
            "so without it a gap could be taken for a direct one."
        )
    elif test.tests > 1:
        found = (
            f"{a} and {b} stayed linked through {test.tests:,} tests, each with different columns "
            f"held fixed. The link was weakest {among} ({p})."
        )
    elif graph.bounded:
        found = f"{a} and {b} are linked in the data ({p}), with no other column held fixed."
    ruled_out = {arc, arc[::-1]}.intersection(plan.forbidden_arcs)
    if not graph.arc_between(a, b) and ruled_out:
        return f"{found} There is no arrow because you ruled it out."
    return found


def direction_text(graph: Graph, reason: Reason) -> str:
    (tail, head), because = reason.arc, reason.because
    a, b = name(tail), name(head)
    match reason.direction:
        case "required":
            return "The analyst required it."
        case "forbidden":
            return "The analyst forbade the opposite direction."
        case "tiers" if graph.tiers[-1] == (head,) and head == graph.decision:
            return "The decision comes last."
        case "tiers" | "protected" if tail in graph.fixed:
            return say("{a} is fixed from birth, so {b} cannot cause it.", a=a, b=b)
        case "tiers" | "protected" if tail in graph.protected and head not in graph.protected:
            return say("{a} is protected, and is taken to come before {b}.", a=a, b=b)
        case "tiers" | "protected":
            return say("{a} comes before {b} in the order of the columns.", a=a, b=b)
        case "collider":
            return say(
                "{a} and {other} become linked when {b} is held fixed, which marks {b} as an "
                "effect of both.",
                a=a,
                b=b,
                other=name(because[0]),
            )
        case "propagated" if len(because) > 1:
            return say(
                "The opposite direction would close a cycle with {path}.",
                path=path_text(graph, because),
            )
        case "propagated":
            return say(
                "The opposite direction would contradict how {other} and {b} are linked.",
                other=name(because[0]),
                b=b,
            )
        case "background":
            return "Neither causes the other: both are protected or fixed from birth."
    return "The data cannot tell which causes which."


def stability_text(graph: Graph, stability: Stability, arc: Arc) -> str:
    joined = stability.joined(*arc)
    text = (
        f"Learned again on {stability.resamples} random halves of the table, the graph joined "
        f"these columns in {joined}"
    )
    if joined and arc in graph.arcs:
        text += f", and pointed the arrow this way in {stability.pointing(*arc)}"
    return f"{text}."


def edit_texts(plan: Plan) -> dict[str, Plan]:
    """Each of the analyst's choices about a single arc, with the plan that lacks it."""
    texts = {f"Required: {a} → {b}": edits.reset_arc(plan, (a, b)) for a, b in plan.required_arcs}
    for a, b in plan.forbidden_arcs:
        if (b, a) not in plan.forbidden_arcs:
            texts[f"Forbidden: {a} → {b}"] = edits.reset_arc(plan, (a, b))
        elif a < b:
            texts[f"Removed: {a} — {b}"] = edits.reset_arc(plan, (a, b))
    for mark, arcs in (("Justified", plan.justified_arcs), ("Not justified", plan.suspect_arcs)):
        texts |= {f"{mark}: {a} → {b}": edits.mark_arc(plan, (a, b), None) for a, b in arcs}
    return texts
