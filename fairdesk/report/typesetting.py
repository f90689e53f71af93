"""Runs typst on our own templates. Content goes in as JSON, so it is never read as markup."""

import functools
import json
import math
from typing import Any, Literal, cast

import typst

from fairdesk.assets import asset
from fairdesk.report.drawing import Drawing, Text
from fairdesk.report.lettering import for_reading

PRINT_PPI = 288
MOST_PIXELS = 24_000_000


def typeset(
    template: str, content: Any, kind: Literal["pdf", "png", "svg"], ppi: float | None = None
) -> list[bytes]:
    """One PDF, or a picture for each page."""
    made = typst.compile(
        str(asset("report", template)),
        font_paths=_fonts(),
        format=kind,
        ppi=ppi,
        sys_inputs={"content": json.dumps(content, allow_nan=False)},
    )
    return cast(list[bytes], made if isinstance(made, list) else [made])


@functools.cache
def _fonts() -> typst.Fonts:
    # Only those that we ship, so that a report looks the same on every machine.
    return typst.Fonts(
        include_system_fonts=False, include_embedded_fonts=False, font_paths=[str(asset("fonts"))]
    )


def drawing_png(drawing: Drawing) -> bytes:
    square_inches = max(drawing.width * drawing.height, 1) / 72**2
    ppi = min(PRINT_PPI, math.sqrt(MOST_PIXELS / square_inches))
    return typeset("picture.typ", drawing_json(drawing), "png", ppi)[0]


def drawing_json(drawing: Drawing) -> dict[str, Any]:
    shapes = [
        {"kind": type(shape).__name__, **vars(shape)}
        | ({"text": for_reading(shape.text)} if isinstance(shape, Text) else {})
        for shape in drawing.shapes
    ]
    return {"width": max(drawing.width, 1), "height": max(drawing.height, 1), "shapes": shapes}
