// Draws the shapes of fairdesk/report/drawing.py. Scripts that these fonts lack fall back on the
// other fonts in resources/fonts.
#let fonts = (
  "Noto Sans", "Noto Sans Arabic", "Noto Sans Hebrew", "Noto Sans Math", "Droid Sans Fallback",
)

#let draw(drawing, zoom: 1) = {
  let unit = zoom * 1pt
  let paint(colour) = if colour != none { rgb(colour) }
  let pen(shape) = if shape.stroke != none {
    (
      paint: rgb(shape.stroke),
      thickness: shape.thickness * unit,
      join: "round",
      dash: if shape.dashed { (4 * unit, 2.5 * unit) },
    )
  }
  let width = drawing.width * unit
  box(width: width, height: drawing.height * unit, {
    for shape in drawing.shapes {
      if shape.kind == "Box" {
        place(top + left, dx: shape.x * unit, dy: shape.y * unit, rect(
          width: shape.width * unit,
          height: shape.height * unit,
          radius: shape.radius * unit,
          fill: paint(shape.fill),
          stroke: pen(shape),
        ))
      } else if shape.kind == "Dots" {
        let dot = circle(radius: shape.radius * unit, fill: paint(shape.fill), stroke: pen(shape))
        for (x, y) in shape.points {
          place(top + left, dx: (x - shape.radius) * unit, dy: (y - shape.radius) * unit, dot)
        }
      } else if shape.kind == "Path" and shape.points.len() > 1 {
        let (first, ..rest) = shape.points.map(point => point.map(each => each * unit))
        let closing = if shape.fill != none { (curve.close(mode: "straight"),) } else { () }
        place(top + left, curve(
          fill: paint(shape.fill),
          stroke: pen(shape),
          curve.move(first),
          ..rest.map(curve.line),
          ..closing,
        ))
      } else if shape.kind == "Text" {
        // A box twice as wide as the drawing, so that no line wraps.
        let (side, shift) = (start: (left, 0), middle: (center, 1), end: (right, 2)).at(shape.anchor)
        place(top + left, dx: shape.x * unit - shift * width, dy: (shape.y - 0.36 * shape.size) * unit, box(
          width: 2 * width,
          align(side, text(
            size: shape.size * unit,
            top-edge: 0.72em,
            fill: rgb(shape.colour),
            weight: if shape.bold { "bold" } else { "regular" },
            shape.text,
          )),
        ))
      }
    }
  })
}
