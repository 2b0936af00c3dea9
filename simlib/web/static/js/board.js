// The peg board: a lane of holes for each side, with its two pegs.

import { h, svg } from "./dom.js";

const [WIDTH, LANE, MOST_HOLES] = [620, 15, 121];

/** @param {Lane[]} lanes @param {number} target */
export function pegBoard(lanes, target) {
  const height = lanes.length * LANE + 18;
  /** @param {number} points */
  const x = (points) => 12 + (Math.min(points, target) / target) * (WIDTH - 24);
  const step = Math.ceil(target / MOST_HOLES);
  const holes = Array.from({ length: Math.floor(target / step) }, (_, at) => (at + 1) * step);
  const streets = holes.filter((hole) => hole % (30 * step) === 0);
  const drawn = lanes.map(({ before, now }, lane) => {
    const y = 9 + lane * LANE;
    return svg(
      "g",
      { class: `lane lane-${lane}` },
      svg("rect", { x: x(0), y: y - 4, width: x(now) - x(0), height: 8, rx: 4, class: "run" }),
      holes.map((hole) =>
        svg("circle", { cx: x(hole), cy: y, r: hole % 5 ? 1 : 1.7, class: "hole" }),
      ),
      svg("circle", { cx: x(before), cy: y, r: 4, class: "peg behind" }),
      svg("circle", { cx: x(now), cy: y, r: 6, class: "peg" }),
    );
  });
  const marks = streets.map((hole) => svg("text", { x: x(hole), y: height - 4 }, String(hole)));
  const scores = lanes.map(({ name, before, now }, lane) =>
    h(
      "span",
      { class: `lane-${lane}` },
      h("i"),
      `${name} `,
      h("b", {}, String(now)),
      before > 0 && now > before && ` (+${now - before})`,
    ),
  );
  return h(
    "div",
    { class: "board", role: "group", "aria-label": `Peg board, to ${target}` },
    svg("svg", { viewBox: `0 0 ${WIDTH} ${height}`, "aria-hidden": "true" }, drawn, marks),
    h("p", {}, scores),
  );
}
