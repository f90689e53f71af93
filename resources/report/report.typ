// The PDF report. Its content arrives as JSON strings, which typst never reads as markup.
#import "drawing.typ": draw, fonts

#let report = json(bytes(sys.inputs.content))
#let (ink, muted, accent, rule) = ("#1c2430", "#525c6b", "#1f4e85", "#d3d8df").map(rgb)
// Tables up to this height are kept on one page.
#let short-table = 420pt

#set document(title: report.name, author: if report.author == "" { () } else { report.author })
// Ligatures are off so that searching the PDF finds every word.
#set text(font: fonts, size: 9.5pt, fill: ink, lang: "en", region: "gb", ligatures: false)
// The same for every font, so that scripts share a baseline.
#set text(top-edge: 0.72em)
#set par(leading: 0.66em, spacing: 1.25em)
#set list(indent: 2pt, body-indent: 7pt, spacing: 0.9em)
#set page(
  paper: "a4",
  margin: (x: (210mm - 480pt) / 2, top: 58pt, bottom: 66pt),
  footer: context {
    set text(size: 8pt, fill: muted)
    let letters = report.name.clusters()
    let name = if letters.len() > 80 { letters.slice(0, 80).join() + "…" } else { report.name }
    grid(columns: (1fr, auto), gutter: 12pt, name, [Page #here().page() of #counter(page).final().first()])
  },
)
#show heading: set par(leading: 0.5em)
#show heading.where(level: 1): set text(size: 15pt, fill: accent)
#show heading.where(level: 1): set block(above: 30pt, below: 14pt)
#show heading.where(level: 2): set text(size: 11.5pt, fill: accent)
#show heading.where(level: 2): set block(above: 20pt, below: 10pt)
#show heading.where(level: 3): set text(size: 10pt)
#show heading.where(level: 3): set block(above: 16pt, below: 9pt)
#show heading.where(level: 1): it => block(
  width: 100%,
  sticky: true,
  inset: (bottom: 7pt),
  stroke: (bottom: 0.6pt + accent),
  it.body,
)

#let caption(title) = if title != "" {
  block(sticky: true, above: 17pt, below: 7pt, text(size: 9pt, weight: "bold", title))
}

#let callout(words, edge, fill) = block(
  width: 100%,
  inset: (left: 10pt, right: 6pt, y: 6pt),
  spacing: 8pt,
  stroke: (left: 2.5pt + edge),
  fill: fill,
  breakable: words.len() > 1000,
  words,
)

#let tabulate(item) = {
  set text(size: item.size * 1pt, overhang: false)
  set par(leading: 0.5em)
  let cell((words, interval), bold) = {
    if bold { strong(words) } else if words == "withheld" { text(fill: muted, words) } else { words }
    if interval != "" { linebreak() + text(size: 0.85em, fill: muted, interval) }
  }
  let body = table(
    columns: item.widths.map(width => width * 1pt),
    align: (x, y) => (if item.numeric.at(x) { right } else { left }) + if y == 0 { bottom } else { top },
    inset: (x, y) => (left: (4 + item.indents.at(x)) * 1pt, right: 4pt, y: 4.5pt),
    stroke: (x, y) => (bottom: if y == 0 { 0.7pt + ink } else { 0.4pt + rule }),
    fill: (x, y) => if y == 0 { rgb("#eef2f7") },
    table.header(..item.header.map(strong)),
    ..item.rows.map(row => row.cells.map(each => table.cell(
      breakable: each.first().len() > 1000,
      fill: if row.fill != none { rgb(row.fill) },
      cell(each, row.bold),
    ))).flatten(),
  )
  context if item.rows.len() < 16 and measure(body, width: 480pt).height <= short-table {
    block(above: 7pt, below: 9pt, breakable: false, sticky: item.noted, body)
  } else {
    // Reserve room for the first few rows, so that a page never ends on a lone one.
    block(above: 7pt, below: 0pt, breakable: false, height: 100pt)
    v(-100pt)
    block(above: 0pt, below: 9pt, body)
  }
}

#let show-block(item) = if item.kind == "heading" {
  heading(level: item.level, item.text)
} else if item.kind == "plain" {
  par(item.text)
} else if item.kind == "note" {
  block(above: 9pt, par(text(size: 8.5pt, fill: muted, item.text)))
} else if item.kind == "lead" {
  callout(item.text, accent, rgb("#eef2f7"))
} else if item.kind == "warning" {
  callout(item.text, rgb("#b45309"), rgb("#fdf3e3"))
} else if item.kind == "bullets" {
  list(..item.items)
} else if item.kind == "table" {
  if item.title == "" { v(4pt) }
  caption(item.title)
  tabulate(item)
} else {
  caption(item.title)
  block(above: 7pt, below: 12pt, width: 100%, figure(
    alt: item.description,
    outlined: false,
    draw(item.drawing, zoom: item.zoom),
  ))
}

#{
  show title: set text(size: 20pt, fill: accent)
  show title: set par(leading: 0.5em)
  show title: set block(below: 12pt)
  if report.logo != () {
    block(below: 14pt, image(bytes(report.logo), width: report.logo_width * 1pt, alt: "Logo"))
  }
  title(report.title)
  block(width: 100%, inset: (bottom: 9pt), stroke: (bottom: 1pt + accent), text(fill: muted, report.byline))
  report.summary.map(show-block).join()
}
#if report.contents {
  show outline.entry: set block(above: 9pt)
  pagebreak()
  outline(title: "Contents", depth: 1)
}
#let show-part(part) = heading(part.title) + part.blocks.map(show-block).join()
// A brief's last two parts are short. Together, they never leave the data's fingerprint alone.
#let loose = if report.contents { report.parts.len() } else { calc.max(report.parts.len() - 2, 0) }
#report.parts.slice(0, loose).map(show-part).join()
#if not report.contents {
  block(above: 30pt, breakable: false, report.parts.slice(loose).map(show-part).join())
}
