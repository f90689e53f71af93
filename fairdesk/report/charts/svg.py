"""A drawing as SVG, with its text left as text."""

from html import escape

from fairdesk.report.drawing import Box, Dots, Drawing, Path, Shape, Text
from fairdesk.report.lettering import for_reading

FONTS = "'Noto Sans', 'Segoe UI', Helvetica, Arial, sans-serif"
# From the middle of a line to its baseline, in ems. Office programs ignore `dominant-baseline`.
BASELINE = 0.36


def drawing_svg(drawing: Drawing, title: str, description: str) -> str:
    width, height = f"{drawing.width:.1f}", f"{drawing.height:.1f}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width} {height}" font-family="{FONTS}" stroke-linejoin="round" '
        f'aria-label="{_escaped(f"{title}. {description}")}">\n'
        f"<title>{_escaped(title)}</title><desc>{_escaped(description)}</desc>\n"
        + "\n".join(map(_element, drawing.shapes))
        + "\n</svg>\n"
    )


def _escaped(text: str) -> str:
    return escape(for_reading(text))


def _element(shape: Shape) -> str:
    if isinstance(shape, Text):
        weight = ' font-weight="bold"' if shape.bold else ""
        return (
            f'<text x="{shape.x:.2f}" y="{shape.y + BASELINE * shape.size:.2f}" '
            f'font-size="{shape.size:g}" text-anchor="{shape.anchor}" fill="{shape.colour}"'
            f"{weight}>{_escaped(shape.text)}</text>"
        )
    if isinstance(shape, Box):
        return (
            f'<rect x="{shape.x:.2f}" y="{shape.y:.2f}" width="{shape.width:.2f}" '
            f'height="{shape.height:.2f}" rx="{shape.radius:g}" {_paint(shape)}/>'
        )
    if isinstance(shape, Dots):
        circles = (
            f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{shape.radius:g}"/>' for x, y in shape.points
        )
        return f"<g {_paint(shape)}>{''.join(circles)}</g>"
    points = " ".join(f"{x:.2f},{y:.2f}" for x, y in shape.points)
    return f'<{"polygon" if shape.fill else "polyline"} points="{points}" {_paint(shape)}/>'


def _paint(shape: Box | Path) -> str:
    paint = f'fill="{shape.fill or "none"}"'
    if shape.stroke:
        paint += f' stroke="{shape.stroke}" stroke-width="{shape.thickness:g}"'
    return paint + (' stroke-dasharray="4 2.5"' if shape.dashed else "")
