// A hand in words: its moves, and its scoring.

import { withChips } from "./cards.js";
import { capital, h } from "./dom.js";

/** An indented line belongs to the one before. @param {string[]} lines @param {Pack} pack */
export function told(lines, pack) {
  return lines.map((line) =>
    h("li", { class: line.startsWith(" ") ? "further" : null }, withChips(line.trim(), pack)),
  );
}

/** @param {string[]} lines @param {Pack} pack */
export function logPanel(lines, pack) {
  return h(
    "section",
    { class: "panel", "aria-label": "This hand" },
    h("h2", {}, "This hand"),
    h("ol", { class: "story scrolls", tabindex: 0, "aria-label": "The moves" }, told(lines, pack)),
  );
}

/** @param {Ending} ending @param {Pack} pack @param {boolean} isMatch */
export function scorePanel({ lines, reasons, rows, unit }, pack, isMatch) {
  const heads = ["Player", `${capital(unit)} this hand`, isMatch && "Match"];
  const cells = rows.map(([name, points, total]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      h("td", {}, points),
      isMatch && h("td", {}, total),
    ),
  );
  const head = heads.map((text) => text && h("th", { scope: "col" }, text));
  return h(
    "section",
    { class: "panel", "aria-label": "The score" },
    h("h2", {}, "The score"),
    h("table", {}, h("thead", {}, h("tr", {}, head)), h("tbody", {}, cells)),
    reasons.map((line) => h("p", { class: "reason" }, withChips(line, pack))),
    lines.length > 0 && h("p", { class: "note" }, "From the last move on, without earlier points:"),
    h("ol", { class: "story" }, told(lines, pack)),
  );
}
