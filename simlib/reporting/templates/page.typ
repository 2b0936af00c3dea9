// The document arrives as JSON, and its strings are only ever placed as text.
#let doc = json(bytes(sys.inputs.document))

#let (ink, muted, rule) = (rgb("#1d2630"), rgb("#59636e"), rgb("#dcdfe3"))
#let (felt, accent, cream) = (rgb("#12403a"), rgb("#a8321f"), rgb("#faf6ec"))
#let suits = (
  black: ink, red: rgb("#c0261b"), blue: rgb("#0065a3"), green: rgb("#00775a"), yellow: rgb("#946a00"),
)
#let sans = text.with(font: "DejaVu Sans")
#let small = sans.with(size: 7.5pt, fill: muted)
#let kicker(words, fill: accent) = sans(size: 7.5pt, weight: "bold", tracking: 1pt, fill: fill, upper(words))

#set document(title: doc.title, date: none)
#set text(font: ("Libertinus Serif", "DejaVu Sans"), size: 11pt, fill: ink, lang: "en", region: "gb")
#set par(leading: 0.62em, spacing: 1.05em)
#set page(paper: "a4", margin: (x: 62pt, top: 58pt, bottom: 64pt), footer: context small({
  doc.title + " · simlib " + doc.version
  h(1fr)
  counter(page).display("1 of 1", both: true)
}))
#show heading.where(level: 1): set text(size: 20pt)
#show heading.where(level: 1): set block(above: 8pt, below: 12pt)
#show heading: set par(leading: 0.4em)
// A very long word, such as a path, may break anywhere.
#let loosened(word) = word.text.clusters().join("\u{200b}")
#show regex("[^\s\u{200b}]{45,}"): loosened

#let prose(spans) = for span in spans {
  if span.kind == "card" {
    box(
      stroke: 0.5pt + rgb("#b4bac1"), radius: 1.8pt, fill: white, inset: (x: 1.8pt), outset: (y: 2.2pt),
      sans(size: 0.8em, weight: "bold", fill: suits.at(span.colour), {
        span.text
        text(size: 0.75em, span.letters)
        span.sign
      }),
    )
  } else if span.kind == "code" {
    text(font: "DejaVu Sans Mono", size: 0.86em, span.text)
  } else if span.bold {
    strong(span.text)
  } else if span.italic {
    emph(span.text)
  } else {
    span.text
  }
}

#let anchor(entry) = link(
  if entry.target.starts-with("#") { label(entry.target.slice(1)) } else { entry.target },
  prose(entry.spans),
)

#let table-part(part, title) = {
  let rows = part.columns.first().cells.len()
  let cell(column, row) = {
    let cell = column.cells.at(row)
    prose(cell.spans)
    let interval = text(size: 7pt, fill: muted, cell.interval)
    if part.stacked {
      if cell.interval != "" { linebreak() + box(interval) }
    } else if column.interval_width > 0 {
      box(width: column.interval_width * 1pt, interval)
    }
  }
  set text(font: "DejaVu Sans", size: 8pt)
  set table.cell(breakable: false)
  show regex("[^\s\u{200b}]{25,}"): loosened
  block(breakable: rows > 10, above: 16pt, {
    if title != none { block(sticky: true, below: 7pt, text(size: 8.5pt, weight: "bold", title)) }
    table(
      columns: part.widths.map(width => width * 1fr),
      align: (x, y) => (
        (if part.columns.at(x).numeric { right } else { left }) + (if y == 0 { bottom } else { top })
      ),
      inset: (x: 5pt, y: 4.6pt),
      stroke: (_, y) => (bottom: 0.5pt + rule),
      fill: (_, y) => if y == 0 { cream },
      table.header(..part.columns.map(column => strong(prose(column.heading)))),
      ..range(rows).map(row => part.columns.map(column => cell(column, row))).flatten(),
    )
  })
}

#let crib(tips) = layout(area => {
  let sheet(size) = {
    set text(size: size)
    set par(leading: 0.5em)
    let aside = sans.with(size: 0.62em, fill: muted)
    table(
      columns: (1fr, 30%),
      align: (left, right),
      inset: (x: 0.8em, y: 0.7em),
      fill: cream,
      stroke: (x: none, y: 0.5pt + rgb("#ddd3b8")),
      ..tips.map(tip => (
        [#prose(tip.advice) \ #aside[Against #prose(tip.against)]],
        [#sans(weight: "bold", fill: felt, tip.worth) #aside(tip.interval) \ #aside(prose(tip.unit))],
      )).flatten(),
    )
  }
  let size = 13pt
  while size > 5pt and measure(sheet(size), width: area.width).height > 630pt { size -= 0.5pt }
  sheet(size)
})

#let blocks(nodes) = for node in nodes {
  if node.kind == "paragraph" {
    par(prose(node.spans))
  } else if node.kind == "answer" {
    block(sticky: true, text(size: 13.5pt, fill: felt, prose(node.spans)))
  } else if node.kind == "note" {
    block(small(prose(node.spans)))
  } else if node.kind == "heading" {
    heading(level: 2, outlined: false, prose(node.spans))
  } else if node.kind == "command" {
    block(fill: cream, inset: 9pt, width: 100%, text(font: "DejaVu Sans Mono", size: 8pt, node.text))
  } else if node.kind == "links" {
    block(sans(size: 8pt, weight: "bold", fill: felt, node.links.map(anchor).join(h(14pt))))
  } else if node.kind == "list" {
    (if node.ordered { enum } else { list })(indent: 8pt, ..node.entries.map(blocks))
  } else if node.kind == "digest" {
    for (number, entry) in node.entries.enumerate(start: 1) {
      block(breakable: false, stroke: (top: 0.5pt + rule), inset: (top: 8pt), spacing: 9pt, grid(
        columns: (28pt, 1fr),
        text(size: 19pt, fill: accent, str(number)),
        [#sans(size: 8.5pt, weight: "bold", fill: felt, anchor(entry)) \ #prose(entry.answer)],
      ))
    }
  } else if node.kind == "crib" {
    crib(node.tips)
  } else if node.kind == "chart" {
    let size = if node.height > 600 { (height: 600pt) } else { (width: 100%) }
    block(spacing: 16pt, image(bytes(node.svg), format: "svg", alt: node.alt, ..size))
  } else if node.kind == "table" {
    for (number, part) in node.parts.enumerate() {
      table-part(part, if number > 0 [#prose(node.title) (continued)] else { prose(node.title) })
    }
    if node.note != () { block(above: 7pt, small(prose(node.note))) }
  }
}

#block(fill: felt, width: 100%, inset: 24pt, {
  set text(fill: white)
  set par(spacing: 15pt, leading: 0.35em)
  par(kicker(doc.kicker, fill: rgb("#f2d492")))
  par(text(size: if doc.title.len() > 24 { 25pt } else { 42pt }, weight: "bold", doc.title))
  if doc.standfirst != () { par(text(size: 14pt, style: "italic", prose(doc.standfirst))) }
  if doc.byline != () { par(sans(size: 8pt, prose(doc.byline))) }
})

#block(above: 14pt, {
  set text(font: "DejaVu Sans", size: 8pt, fill: muted)
  let half = calc.ceil(doc.sections.len() / 2)
  let entry(section) = link(label(section.name), grid(
    columns: (17pt, 1fr),
    context text(fill: accent, weight: "bold", str(locate(label(section.name)).page())),
    section.bare_title,
  ))
  block(below: 8pt, kicker("Contents"))
  grid(columns: (1fr, 1fr), gutter: 14pt, ..doc.sections.chunks(calc.max(half, 1)).map(
    sections => stack(spacing: 5.5pt, ..sections.map(entry)),
  ))
})

#for section in doc.sections {
  if section.own_page { pagebreak(weak: true) }
  block(sticky: true, above: 26pt, below: 0pt, width: 100%, stroke: (top: 1.2pt + ink), inset: (top: 9pt), {
    if section.kicker != "" { kicker(section.kicker) }
  })
  [#heading(section.bare_title)#label(section.name)]
  blocks(section.nodes)
  if section.own_page { pagebreak(weak: true) }
}
