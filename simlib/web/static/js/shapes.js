// The signs on the cards, each in a square of 100.

/** @type {Record<string, string>} */
export const SHAPES = {
  clubs:
    "M50 3a21 21 0 0 0-16 35 21 21 0 1 0 11 32c-1 13-5 21-13 27h36c-8-6-12-14-13-27a21 21 0 1 0 11-32A21 21 0 0 0 50 3z",
  diamonds: "M50 1Q66 28 88 50 66 72 50 99 34 72 12 50 34 28 50 1z",
  hearts: "M50 96C38 74 4 56 4 30 4 4 42-2 50 26 58-2 96 4 96 30 96 56 62 74 50 96z",
  spades:
    "M50 2C38 24 7 38 7 59c0 22 29 26 39 9-1 14-5 23-14 30h36c-9-7-13-16-14-30 10 17 39 13 39-9C93 38 62 24 50 2z",
  circle: "M50 6a44 44 0 1 0 .1 0z",
  triangle: "M50 6 98 90H2z",
  square: "M10 10h80v80H10z",
  blob: "M47 22C52-4 80 2 72 28c26-12 36 18 10 26 24 20 2 42-16 24-2 28-36 26-32-2C8 94-6 64 22 54-4 42 6 16 30 28 22 4 44 2 47 22z",
  cups: "M16 6h68c0 30-10 46-28 51v24c12 2 20 6 20 14H24c0-8 8-12 20-14V57C26 52 16 36 16 6z",
  coins:
    "M50 4a46 46 0 1 0 .1 0zM50 16a34 34 0 1 1-.1 0zM50 24l8 18 18 8-18 8-8 18-8-18-18-8 18-8z",
  swords: "M50 0l10 14v50h20v10H56v14l6 6-12 6-12-6 6-6V74H20V64h20V14z",
  batons: "M68 2c12-2 26 12 24 22L76 42l10 6-6 8-12-6-44 48L8 84l36-44-10-8 6-8 11 7z",
  star: "M50 3l13 33 35 2-27 23 9 34-30-19-30 19 9-34L2 38l35-2z",
  crown: "M6 26l22 24 22-38 22 38 22-24-10 56H16zM16 88h68v9H16z",
};

// Where the pips of each number lie, as fractions of the space between the corners.
const SIDES = [0, 1].flatMap((x) => [0, 1].map((y) => [x, y]));
const THREES = [...SIDES, [0, 0.5], [1, 0.5]];
const FOURS = [...SIDES, ...[0, 1].flatMap((x) => [1, 2].map((y) => [x, y / 3]))];

/** @param {number[]} heights */
function middle(...heights) {
  return heights.map((y) => [0.5, y]);
}

/** @type {Record<string, number[][]>} */
export const PIPS = {
  2: middle(0, 1),
  3: middle(0, 0.5, 1),
  4: SIDES,
  5: [...SIDES, ...middle(0.5)],
  6: THREES,
  7: [...THREES, ...middle(0.25)],
  8: [...THREES, ...middle(0.25, 0.75)],
  9: [...FOURS, ...middle(0.5)],
  10: [...FOURS, ...middle(1 / 6, 5 / 6)],
};
