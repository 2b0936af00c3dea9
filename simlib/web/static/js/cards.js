// Cards as they look and as they are spoken. Shape and letters tell all that colour does.

import { h, svg } from "./dom.js";
import { PIPS, SHAPES } from "./shapes.js";

/** @typedef {{rank: string, shape: string, ink: string, letter: string, words: string}} Face */

/** @type {Record<string, string>} */
const RANKS = { A: "ace", J: "jack", Q: "queen", K: "king" };
/** @type {Record<string, string>} */
const SUITS = { c: "clubs", d: "diamonds", h: "hearts", s: "spades" };
/** @type {Record<string, string>} */
const COLOURS = { r: "red", y: "yellow", g: "green", b: "blue", k: "black" };
/** @type {Record<string, string>} */
const TOPPER = { c: "circle", h: "heart", t: "triangle", s: "square", b: "blob" };
/** @type {Record<string, [string, string]>} */
const TAROT = {
  cu: ["cups", "red"],
  co: ["coins", "yellow"],
  sw: ["swords", "blue"],
  ba: ["batons", "green"],
};

/** @param {string} name @param {Pack} pack @returns {Face} */
function faceOf(name, pack) {
  if (pack.kind === "standard") {
    const [rank, shape] = [name.slice(0, -1), SUITS[name.slice(-1)]];
    const ink = /[dh]$/.test(name) ? "red" : "black";
    return { rank, shape, ink, letter: "", words: `${RANKS[rank] ?? rank} of ${shape}` };
  }
  if (pack.kind === "topper") {
    const [rank, ink, shape] = [name[0], COLOURS[name[1]], TOPPER[name[2]]];
    const words = `${ink} ${shape} ${rank === "?" ? "query" : rank}`;
    const letter = name[1].toUpperCase();
    return { rank, shape: shape === "heart" ? "hearts" : shape, ink, letter, words };
  }
  if (pack.kind === "plain")
    return { rank: name, shape: "", ink: "black", letter: "", words: name };
  if (name.startsWith("T")) {
    return { rank: name, shape: "star", ink: "black", letter: "", words: `trump ${name.slice(1)}` };
  }
  const [rank, [shape, ink]] = [name.slice(0, -2), TAROT[name.slice(-2)]];
  const title = { ...RANKS, J: "knave", C: "knight" }[rank] ?? rank;
  return { rank, shape, ink, letter: "", words: `${title} of ${shape}` };
}

/** @param {string | null} name @param {Pack} pack */
export function spoken(name, pack) {
  return name === null ? "a face-down card" : faceOf(name, pack).words;
}

/** @param {string} shape @param {number} x @param {number} y @param {number} size */
function sign(shape, x, y, size) {
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})`;
  return svg("path", { d: SHAPES[shape] ?? "", transform });
}

/** @param {Face} face @param {Pack} pack */
function picture({ rank, shape, letter, ink }, pack) {
  if (pack.kind === "topper") {
    const count = rank === "?" ? 1 : Number(rank);
    const spots = count === 1 ? [[0.5, 0.5]] : PIPS[count];
    const size = [0, 44, 32, 27, 26][count];
    return [
      spots.map(([x, y]) => sign(shape, 52 + 29 * x, 30 + 62 * y, size)),
      svg("text", { x: 19, y: 91, class: "letter" }, letter),
      svg("text", { x: 50, y: 130, class: "colour" }, ink),
    ];
  }
  if (rank in PIPS) {
    return PIPS[rank].map(([x, y]) => sign(shape, 48 + 35 * x, 30 + 88 * y, 21));
  }
  if (rank === "A" || shape === "star") return sign(shape, 61, 84, 56);
  return [
    svg("rect", { x: 39, y: 16, width: 53, height: 114, rx: 5, class: "frame" }),
    "KQ".includes(rank) && sign("crown", 65.5, 38, rank === "K" ? 30 : 22),
    svg("text", { x: 65.5, y: 88, class: "court" }, rank),
    sign(shape, 65.5, 110, 26),
  ];
}

/** @param {string | null} name @param {Pack} pack */
export function cardArt(name, pack) {
  if (name === null) return h("span", { class: "art back" });
  const face = faceOf(name, pack);
  const width = {
    textLength: face.rank.length > 1 && (face.shape ? 12 + 10 * face.rank.length : 60),
  };
  const x = face.shape ? Math.max(19, 7 * face.rank.length + 3) : 50;
  return svg(
    "svg",
    { class: `art ${face.ink}`, viewBox: "0 0 100 140", "aria-hidden": "true" },
    svg("text", { x, y: 33, class: "rank", lengthAdjust: "spacingAndGlyphs", ...width }, face.rank),
    face.shape && [sign(face.shape, 19, 53, 26), picture(face, pack)],
  );
}

/** A card as small as a word. @param {string} name @param {Pack} pack */
export function chip(name, pack) {
  const { rank, shape, ink, letter, words } = faceOf(name, pack);
  const icon = shape && svg("svg", { viewBox: "0 0 100 100" }, sign(shape, 50, 50, 100));
  const about = { class: `chip ${ink}`, role: "img", "aria-label": words, title: words };
  return h("span", about, rank, letter && h("small", {}, letter), icon);
}

/** Text, with each card in it drawn. @param {string} text @param {Pack} pack */
export function withChips(text, pack) {
  return text
    .split(/([\w?]+)/)
    .map((word) => (pack.names.includes(word) ? chip(word, pack) : word));
}

/** Text for a screen reader. @param {string} text @param {Pack} pack */
export function withWords(text, pack) {
  return text.replace(/[\w?]+/g, (word) => (pack.names.includes(word) ? spoken(word, pack) : word));
}
