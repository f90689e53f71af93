// Any picture, fitted to the space that a report has for a logo.
#set page(width: auto, height: auto, margin: 0pt, fill: none)
#let picture = bytes(json(bytes(sys.inputs.content)))
#context {
  let size = measure(image(picture))
  let zoom = calc.min(150pt / size.width, 36pt / size.height)
  image(picture, width: size.width * zoom, height: size.height * zoom)
}
