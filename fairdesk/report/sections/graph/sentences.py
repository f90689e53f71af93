"""Says why an arc is there, and what a set of columns blocks."""

from collections.abc import Sequence
from itertools import pairwise

from fairdesk.engine.methods.graph import BlockSets, Graph, Path, Stability, Verdict, edits
from fairdesk.engine.methods.graph.model import Reason
from fairdesk.engine.plan import Arc, Plan
from fairdesk.report.numbers import spell
from fairdesk.report.words import listing

BLOCK_SET = (
    "A block set is a set of columns that closes every path from the protected column to the "
    "decision but the direct one. A gap among people who are alike in those columns is direct."
)


def path_text(graph: Graph, path: Path) -> str:
    """Such as "race → income ← age"; a dash stands for an undirected arc."""
    signs = dict.fromkeys(graph.arcs, "→") | {arc[::-1]: "←" for arc in graph.arcs}
    return path[0] + "".join(f" {signs.get(step, '—')} {step[1]}" for step in pairwise(path))


def set_text(columns: Sequence[str]) -> str:
    return ", ".join(columns) or "no columns"


def set_kind(sets: BlockSets, columns: tuple[str, ...]) -> str:
    if columns == sets.q:
        return "Q, minimal" if columns in sets.minimal else "Q"
    return "Minimal" if columns in sets.minimal else "Larger"


def sets_note(sets: BlockSets, cause: str, shown: int) -> str:
    if not sets.sets:
        return f"There is no block set: this graph makes {cause} an effect of the decision."
    whole = sets.complete and shown >= len(sets.sets)
    return "Q is the decision's other direct causes. A minimal set has no column to spare. " + (
        "The list is complete." if whole else f"Only the first {shown} are listed."
    )


def verdict_text(graph: Graph, cause: str, verdict: Verdict) -> str:
    if verdict.is_block_set:
        return f"This is a block set: no other path from {cause} to {graph.decision} stays open."
    faults = []
    if verdict.descendants:
        faults.append(f"It holds {listing(verdict.descendants)}, which the decision itself causes.")
    if verdict.open_path:
        faults.append(f"This path stays open: {path_text(graph, verdict.open_path)}.")
    return " ".join(["This is not a block set.", *faults])


def finding_text(graph: Graph, cause: str, through: Sequence[str], lit: bool) -> str:
    """What the graph has to show for a finding that runs through these columns, or none."""
    ends = f"from {cause} to {graph.decision}"
    what = f"path {ends} through {listing(through, 'or')}" if through else f"direct arc {ends}"
    if lit:
        return f"Lit for the finding: {'each' if through else 'the'} {what}."
    return (
        f"The graph has no {what}. It is learned from coarse ranges of everyone's values, so it "
        "can miss what the search for findings detects."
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
            return f"{found} The arc is there only because you required it."
        return f"{found} That is not proof that there is none."
    found = f"{a} and {b} are linked in the data ({p}); no other column was there to hold fixed."
    if test.restored:
        found = (
            "The first search dropped this arc, as it can where several columns say much the same "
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
        return f"{found} There is no arc because you ruled it out."
    return found


def direction_text(graph: Graph, reason: Reason) -> str:
    (tail, head), because = reason.arc, reason.because
    match reason.direction:
        case "required":
            return "The analyst required it."
        case "forbidden":
            return "The analyst forbade the opposite direction."
        case "tiers" if graph.tiers[-1] == (head,) and head == graph.decision:
            return "The decision comes last."
        case "tiers" | "protected" if tail in graph.protected and head not in graph.protected:
            return f"{tail} is protected, and is taken to come before {head}."
        case "tiers" | "protected":
            return f"{tail} is in an earlier tier than {head}."
        case "collider":
            return (
                f"{tail} and {because[0]} become linked when {head} is held fixed, which marks "
                f"{head} as an effect of both."
            )
        case "propagated" if len(because) > 1:
            return f"The opposite direction would close a cycle with {path_text(graph, because)}."
        case "propagated":
            return (
                f"The opposite direction would contradict how {because[0]} and {head} are linked."
            )
        case "background":
            return "Both are protected or fixed from birth, so neither is taken to cause the other."
    return "The data cannot tell which causes which."


def stability_text(graph: Graph, stability: Stability, arc: Arc) -> str:
    joined = stability.joined(*arc)
    text = (
        f"Learned again on {stability.resamples} random halves of the people, the graph joined "
        f"these columns in {joined}"
    )
    if joined and arc in graph.arcs:
        text += f", and pointed the arc this way in {stability.pointing(*arc)}"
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
