// The document arrives as JSON, and its strings are only ever placed as text.
#let doc = json(bytes(sys.inputs.document))

#let (ink, muted, rule) = (rgb("#1d2630"), rgb("#59636e"), rgb("#dcdfe3"))
#let (felt, accent, cream) = (rgb("#12403a"), rgb("#a8321f"), rgb("#faf6ec"))
#let suits = (
  black: ink, red: rgb("#c0261b"), blue: rgb("#0065a3"), green: rgb("#00775a"), yellow: rgb("#946a00"),
)
// After ours come the system's, if the text has letters that ours lack.
#let fonts(..ours) = ours.pos() + doc.further_fonts
#let sans = text.with(font: fonts("DejaVu Sans"))
#let small = sans.with(size: 7.5pt, fill: muted)
#let kicker(words, fill: accent) = sans(size: 7.5pt, weight: "bold", tracking: 1pt, fill: fill, upper(words))

#set document(title: doc.title, date: none, keywords: doc.seal)
#set text(font: fonts("Libertinus Serif", "DejaVu Sans"), size: 11pt, fill: ink, lang: "en", region: "gb")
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
    text(font: fonts("DejaVu Sans Mono"), size: 0.86em, span.text)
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

#let table-part(part, title, noted) = {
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
  set text(font: fonts("DejaVu Sans"), size: 8pt)
  set table.cell(breakable: false)
  show regex("[^\s\u{200b}]{25,}"): loosened
  let long = rows > if part.stacked { 12 } else { 16 }
  block(breakable: long, sticky: noted and not long, above: 16pt, {
    if title != none { block(sticky: true, below: 7pt, text(size: 8.5pt, weight: "bold", title)) }
    block(width: part.span * 100%, table(
      columns: part.widths.map(width => width * 1fr),
      align: (x, y) => (
        (if part.columns.at(x).numeric { right } else { left }) + (if y == 0 { bottom } else { top })
      ),
      inset: (x: 5pt, y: 4.6pt),
      stroke: (_, y) => (bottom: 0.5pt + rule),
      fill: (_, y) => if y == 0 { cream },
      table.header(..part.columns.map(column => strong(prose(column.heading)))),
      ..range(rows).map(row => part.columns.map(column => cell(column, row))).flatten(),
    ))
  })
}

// `sheet(size)` at the largest size that fits in `height`.
#let fitted(sheet, height, most, least) = layout(area => {
  let size = most
  while size > least and measure(sheet(size), width: area.width).height > height { size -= 0.25pt }
  sheet(size)
})

#let page-of(name) = context str(locate(label(name)).page())

#let digest(groups) = {
  let sheet(size) = for group in groups {
    set text(size: size)
    set par(leading: 0.5em, spacing: 0.55em)
    if group.title != "" { block(sticky: true, above: 1.5em, below: 0.6em, kicker(group.title)) }
    for entry in group.entries {
      block(breakable: false, stroke: (top: 0.5pt + rule), inset: (top: 0.6em), spacing: 0.75em, grid(
        columns: (1fr, 3em),
        row-gutter: 0.55em,
        sans(size: 0.8em, weight: "bold", fill: felt, anchor(entry)),
        align(right, sans(size: 0.7em, fill: muted)[p.~#page-of(entry.target.slice(1))]),
        prose(entry.answer),
      ))
    }
  }
  fitted(sheet, 490pt, 12pt, 7pt)
}

#let crib(node) = {
  let line = 0.5pt + rgb("#ddd3b8")
  let small-table(one) = {
    set text(font: fonts("DejaVu Sans"), size: 0.72em)
    let rows = if one.columns == () { 0 } else { one.columns.first().cells.len() }
    let cramped(column) = one.columns.len() > 12 and column.heading.any(span => span.text.len() > 3)
    block(below: 0.7em, strong(prose(one.title)))
    table(
      columns: one.columns.enumerate().map(((place, column)) => if place == 0 or cramped(column) { auto } else { 1fr }),
      align: (x, _) => if one.columns.at(x).numeric { right } else { left },
      inset: (x: if one.is_wide { 0.6em } else { 0.35em }, y: 0.45em),
      stroke: (x: none, top: none, bottom: line),
      fill: (_, y) => if y == 0 { cream },
      ..one.columns.map(column => strong(prose(column.heading))),
      ..range(rows).map(row => one.columns.map(column => prose(column.cells.at(row).spans))).flatten(),
    )
  }
  let sheet(size) = {
    set text(size: size)
    set par(leading: 0.5em)
    set block(spacing: 1.3em)
    let aside = sans.with(size: 0.7em, fill: muted)
    grid(
      columns: (auto, 1fr),
      column-gutter: 1em,
      row-gutter: 0.65em,
      align: top,
      ..node.reminders.map(one => (strong(text(fill: felt, prose(one.term))), prose(one.spans))).flatten(),
    )
    for group in node.groups {
      block(below: 0.5em, width: 100%, sans(size: 0.72em, weight: "bold")[Tips] + h(1fr) + aside(prose(group.unit)))
      table(
        columns: (1fr, auto),
        align: (left, right),
        inset: (x: 0.7em, y: 0.55em),
        fill: cream,
        stroke: (x: none, y: line),
        ..group.tips.map(tip => (
          [#prose(tip.advice) #if tip.example != () [\ #text(size: 0.9em, fill: muted, prose(tip.example))]],
          [#sans(weight: "bold", fill: felt, tip.worth) \ #aside(tip.margin)],
        )).flatten(),
      )
    }
    for one in node.tables.filter(one => one.is_wide) { block(small-table(one)) }
    let narrow = node.tables.filter(one => not one.is_wide)
    grid(columns: (1fr, 1fr), gutter: 1.3em, ..narrow.map(small-table))
  }
  fitted(sheet, 635pt, 12pt, 5pt)
}

#let blocks(nodes) = for (place, node) in nodes.enumerate() {
  // Small print stays on the page of what it follows.
  let noted = place + 1 < nodes.len() and nodes.at(place + 1).kind in ("note", "links", "command")
  if node.kind == "paragraph" {
    block(sticky: noted, par(prose(node.spans)))
  } else if node.kind == "answer" {
    block(sticky: true, text(size: 13.5pt, fill: felt, prose(node.spans)))
  } else if node.kind == "note" {
    block(sticky: noted, breakable: false, small(prose(node.spans)))
  } else if node.kind == "heading" {
    heading(level: 2, outlined: false, prose(node.spans))
  } else if node.kind == "command" {
    block(fill: cream, inset: 9pt, width: 100%, text(font: fonts("DejaVu Sans Mono"), size: 8pt, node.text))
  } else if node.kind == "links" {
    block(sans(size: 8pt, weight: "bold", fill: felt, node.links.map(anchor).join(h(14pt))))
  } else if node.kind == "list" {
    (if node.ordered { enum } else { list })(indent: 8pt, ..node.entries.map(blocks))
  } else if node.kind == "digest" {
    digest(node.groups)
  } else if node.kind == "crib" {
    crib(node)
  } else if node.kind == "chart" {
    let size = if node.height > 600 { (height: 600pt) } else { (width: 100%) }
    block(spacing: 16pt, image(bytes(node.svg), format: "svg", alt: node.alt, ..size))
  } else if node.kind == "table" {
    for (number, part) in node.parts.enumerate() {
      let title = if number > 0 [#prose(node.title) (continued)] else { prose(node.title) }
      table-part(part, title, number + 1 == node.parts.len() and (noted or node.note != ()))
    }
    if node.note != () { block(above: 7pt, sticky: noted, small(prose(node.note))) }
  }
}

#block(fill: felt, width: 100%, inset: (x: 22pt, y: 16pt), {
  set text(fill: white)
  // Other scripts stand taller than Latin capitals.
  set par(spacing: 11pt, leading: if doc.further_fonts == () { 0.45em } else { 1.1em })
  par(kicker(doc.kicker, fill: rgb("#f2d492")))
  par(text(size: if doc.title.len() > 24 { 25pt } else { 32pt }, weight: "bold", doc.title))
  if doc.standfirst != () { par(text(size: 12.5pt, style: "italic", prose(doc.standfirst))) }
  if doc.byline != () { par(sans(size: 8pt, prose(doc.byline))) }
})

#let has-digest = doc.sections.any(section => section.nodes.any(node => node.kind == "digest"))
#let contents = block(above: 14pt, {
  set text(font: fonts("DejaVu Sans"), size: 8pt, fill: muted)
  let half = calc.ceil(doc.sections.len() / 2)
  let entry(section) = link(label(section.name), grid(
    columns: (17pt, 1fr),
    text(fill: accent, weight: "bold", page-of(section.name)),
    section.bare_title,
  ))
  block(below: 8pt, kicker("Contents"))
  grid(columns: (1fr, 1fr), gutter: 14pt, ..doc.sections.chunks(calc.max(half, 1)).map(
    sections => stack(spacing: 5.5pt, ..sections.map(entry)),
  ))
})
#if not has-digest { contents }
#let first-of-the-rest = doc.sections.slice(calc.min(1, doc.sections.len())).position(one => not one.own_page)

#for (number, section) in doc.sections.enumerate() {
  if section.new_page { pagebreak(weak: true) }
  if doc.has_contents and number - 1 == first-of-the-rest {
    pagebreak(weak: true)
    contents
  }
  if number == 0 and has-digest { v(6pt) } else {
    block(sticky: true, above: 26pt, below: 0pt, width: 100%, stroke: (top: 1.2pt + ink), inset: (top: 9pt), {
      if section.kicker != "" { kicker(section.kicker) }
    })
  }
  [#heading(section.bare_title)#label(section.name)]
  blocks(section.nodes)
  if section.own_page { pagebreak(weak: true) }
}
