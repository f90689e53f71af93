"""The graph's inks in the window's theme."""

from fairdesk.report.sections.graph.picture import Inks
from fairdesk.ui.theme import theme
from fairdesk.ui.widgets.painting import themed


def themed_inks() -> Inks:
    colours = theme.colours
    return Inks(
        page=colours.page,
        text=colours.text,
        arc=colours.muted,
        faint=_halfway(colours.muted, colours.page),
        node=colours.panel,
        role=colours.accent,
        role_wash=colours.accent_wash,
        lit=themed(Inks.lit).name(),
        lit_wash=themed(Inks.lit_wash).name(),
    )


def _halfway(one: str, other: str) -> str:
    channels = zip(bytes.fromhex(one[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes((a + b) // 2 for a, b in channels).hex()
