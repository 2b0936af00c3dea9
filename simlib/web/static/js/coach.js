// What the coach says.

import { chip, withChips, withWords } from "./cards.js";
import { button, capital, h } from "./dom.js";

/** @param {Figure} figure */
export function estimate({ text, interval }) {
  return [h("b", {}, text), interval && [" ", h("small", { class: "interval" }, `(${interval})`)]];
}

/** A chance that is not a certainty never reads as one. @param {number} share */
function percent(share) {
  return `${Math.min(Math.max(Math.round(100 * share), 1), 99)}%`;
}

/** @param {Whereabouts["key_cards"][0]} key @param {Pack} pack */
function keyCard({ name, places }, pack) {
  const where = places.map(({ place, probability, is_certain }) =>
    is_certain ? `${place}, for certain` : `${place} ${percent(probability)}`,
  );
  const card = chip(places[0].card, pack);
  return h("p", { class: "key-card" }, h("b", {}, `${name}: `), card, ` ${where.join(", ")}`);
}

/**
 * @param {Whereabouts["likely"]} places @param {string} heading
 * @param {(one: CardLocation) => Child} tell
 */
function byPlace(places, heading, tell) {
  const rows = places.map(({ place, cards }) =>
    h(
      "p",
      { class: "likely" },
      h("b", {}, place),
      cards.map((one) => h("span", {}, tell(one))),
    ),
  );
  return rows.length > 0 && [h("p", { class: "note" }, heading), rows];
}

/** @param {Whereabouts} whereabouts @param {Pack} pack */
function cardsSection({ key_cards, certain, likely }, pack) {
  const chance = (/** @type {CardLocation} */ { card, probability, at_random }) => [
    chip(card, pack),
    ` ${percent(probability)}`,
    h("small", {}, ` (${percent(at_random)})`),
  ];
  const little = `The play so far tells little ${certain.length ? "of the rest" : "of them"}.`;
  return h(
    "div",
    { class: "whereabouts" },
    h("h3", {}, "Where the other cards are"),
    key_cards.map((one) => keyCard(one, pack)),
    byPlace(certain, "For certain:", (one) => chip(one.card, pack)),
    byPlace(likely, "Likelier for the play so far than at random, which is in brackets:", chance) ||
      h("p", { class: "note" }, little),
  );
}

/** For a screen reader. @param {Hint} hint @param {Pack} pack */
export function hintInWords(hint, pack) {
  return `The best move: ${withWords(hint.moves[0].text, pack)}.`;
}

/**
 * The best move in one line, for the bar, where it can be read beside the cards.
 * @param {Hint} hint @param {Pack} pack @param {(steps: string[]) => unknown} choose
 */
export function hintLine(hint, pack, choose) {
  const [{ text, steps }] = hint.moves;
  const explain = () => document.querySelector(".hint")?.scrollIntoView({ block: "start" });
  return h(
    "div",
    { class: "hint-line" },
    h("p", {}, h("b", {}, "Best: "), withChips(text, pack)),
    button("Choose", () => choose(steps), { "aria-label": `Choose: ${withWords(text, pack)}` }),
    button("Why?", explain, { class: "why" }),
  );
}

/** @param {Hint} hint @param {Pack} pack @param {(steps: string[]) => unknown} choose */
export function hintPanel(hint, pack, choose) {
  const [best, ...others] = hint.moves.map((move, place) => {
    const standing =
      place === 0 ? "Best" : move.is_close ? "About as good" : `Worse by ${move.loss.text}`;
    const about = {
      "aria-label": `Choose: ${withWords(move.text, pack)}`,
      "data-key": `hint ${place}`,
    };
    const rival = `Compared with the ${place ? "best" : "next best"}: `;
    return h(
      "li",
      { class: move.is_close ? "good" : null },
      h("p", { class: "line" }, withChips(capital(move.text), pack)),
      button("Choose", () => choose(move.steps), about),
      h("p", {}, estimate(move.value), " ", h("span", { class: "standing" }, standing)),
      h("p", { class: "note" }, hint.moves.length > 1 ? rival + move.why : capital(move.why), "."),
    );
  });
  const isSampled = hint.moves.some((move) => move.value.interval);
  const interval = isSampled ? ", on average, with a 95% interval" : "";
  const more = `${hint.more} worse ${hint.more > 1 ? "moves are" : "move is"} left out.`;
  return h(
    "section",
    { class: "panel hint", "aria-label": "Hint" },
    h("h2", {}, "Hint"),
    h("ol", {}, best),
    h("p", { class: "note" }, `A figure in bold is ${hint.unit}${interval}.`),
    hint.whereabouts && cardsSection(hint.whereabouts, pack),
    others.length > 0 && [h("h3", {}, "Other moves"), h("ol", { start: 2 }, others)],
    hint.more > 0 && h("p", { class: "note" }, more),
  );
}

/** @param {Judgement} judgement */
export function cost({ loss, loss_unit }) {
  return [estimate(loss), ` ${loss_unit}`];
}

/** @param {Judgement} judgement @param {Pack} pack */
export function answer({ best, why }, pack) {
  return [
    h("p", { class: "answer" }, "The best move: ", withChips(best, pack)),
    why && h("p", { class: "note" }, `Compared with yours: ${why}.`),
  ];
}
