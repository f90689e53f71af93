"""What a repair aims at, and what it may do."""

from fairdesk.engine.settings import Setting

COLUMN = Setting[str | None](
    "repair.column",
    "column",
    None,
    "Protected column to repair",
    "Left empty, it is the first protected column.",
    advanced=False,
)
TARGET = Setting(
    "repair.target",
    "text",
    "0",
    "Gap to bring each subpopulation within",
    'A number from 0 to 1, read as tau is, or "tau" for the smallest gap that counts.',
    advanced=False,
)
RAISE_ONLY = Setting(
    "repair.raise_only",
    "switch",
    False,
    "Make no decision worse",
    "Only improve decisions, even where that takes more changes.",
    advanced=False,
)
INDIRECT = Setting(
    "repair.indirect",
    "switch",
    False,
    "Also remove the indirect effect",
    "Also change decisions until the suspect columns no longer carry a gap.",
    advanced=False,
)
