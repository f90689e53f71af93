"""What the analyst can say about the score."""

from fairdesk.engine.settings import Setting

BETTER: Setting[str | None] = Setting(
    "cutoffs.better",
    "choice",
    None,
    "A better score is",
    "By default, the side on which the good outcome is commoner.",
    choices=(("higher", "higher"), ("lower", "lower")),
)
CUT: Setting[float | None] = Setting(
    "cutoffs.cut",
    "number",
    None,
    "Cut-off in use",
    "Scores from this one up are on one side. By default, the cut that best matches the decision.",
)
TOP: Setting[int | None] = Setting(
    "cutoffs.top",
    "integer",
    None,
    "Places to fill",
    "In place of a cut-off: so many of the best scores get the good outcome, and any who tie.",
    low=1,
)
PARTS: Setting[tuple[str, ...]] = Setting(
    "cutoffs.parts",
    "columns",
    (),
    "Parts of the score",
    "The numbers that the score adds up, for which other weights are tried.",
    advanced=False,
)
