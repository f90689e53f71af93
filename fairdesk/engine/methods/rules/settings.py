"""What the analyst can change about rule learning."""

from typing import Literal

from fairdesk.engine.methods.rules.cn2sd import Covering
from fairdesk.engine.methods.rules.model import Search
from fairdesk.engine.plan import Plan
from fairdesk.engine.settings import Setting

BEAM = Setting[int](
    "rules.beam",
    "integer",
    Search.beam,
    "Beam width",
    "How many promising part-rules are carried on at each step. Wider finds more and is slower.",
    low=1,
    high=2000,
)
MIN_COVERED = Setting[int | None](
    "rules.min_covered",
    "integer",
    None,
    "Fewest people in a rule",
    "A rule must cover at least this many people. Left empty, it is 1% of everyone.",
    low=1,
)
MAX_LENGTH = Setting[int](
    "rules.max_length",
    "integer",
    Search.max_length,
    "Most conditions in a rule",
    "Longer rules describe narrower sets of people, and are harder to read.",
    low=1,
    high=10,
)
SIGNIFICANCE = Setting[float](
    "rules.significance",
    "number",
    Search.significance,
    "Significance level of a rule",
    "A rule is kept only if chance would give its outcomes at most this often. 1 turns this off.",
    low=0,
    high=1,
)
MEASURE = Setting[Literal["laplace", "entropy"]](
    "rules.measure",
    "choice",
    Search.measure,
    "How rules are ranked",
    "Laplace favours rules that are right for many people; entropy favours the least mixed.",
    choices=(("laplace", "Laplace"), ("entropy", "Entropy")),
)
BEAM_SETTINGS = (BEAM, MIN_COVERED, MAX_LENGTH, SIGNIFICANCE)
SEARCH_SETTINGS = (*BEAM_SETTINGS, MEASURE)

SCHEME = Setting[Literal["multiplicative", "additive"]](
    "subgroups.covering",
    "choice",
    Covering.scheme,
    "How covered people fade",
    "People already in a subgroup count for less: by a factor each time, or as ½, ⅓ and so on.",
    choices=(
        ("multiplicative", "By a factor (multiplicative)"),
        ("additive", "½, ⅓, … (additive)"),
    ),
)
GAMMA = Setting[float](
    "subgroups.gamma",
    "number",
    Covering.gamma,
    "Fading factor (gamma)",
    "Near 1, subgroups overlap a great deal; at 0, each looks only at people not yet covered.",
    low=0,
    high=1,
)
ORDERED = Setting[bool](
    "subgroups.ordered",
    "switch",
    Covering.ordered,
    "Search all outcomes at once (ordered)",
    "On, a subgroup takes its commonest outcome. Off, each outcome is searched for in turn.",
)
MAX_RULES = Setting[int](
    "subgroups.max_rules",
    "integer",
    Covering.max_rules,
    "Most subgroups",
    "The search stops here. When outcomes are searched in turn, they share this number equally.",
    low=1,
    high=1000,
)
COVERING_SETTINGS = (SCHEME, GAMMA, ORDERED, MAX_RULES)


def covering_of(plan: Plan) -> Covering:
    return Covering(SCHEME.of(plan), GAMMA.of(plan), ORDERED.of(plan), MAX_RULES.of(plan))


def search_of(plan: Plan) -> Search:
    """A stage that calls this lists `SEARCH_SETTINGS` among its settings."""
    return Search(
        BEAM.of(plan),
        MIN_COVERED.of(plan),
        MAX_LENGTH.of(plan),
        SIGNIFICANCE.of(plan),
        MEASURE.of(plan),
    )
