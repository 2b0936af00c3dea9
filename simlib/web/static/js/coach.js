// What the coach says.

import { chip, withChips, withWords } from "./cards.js";
import { button, capital, h } from "./dom.js";

/** @param {Figure} figure */
export function estimate({ text, interval }) {
  return [h("b", {}, text), interval && [" ", h("small", { class: "interval" }, `(${interval})`)]];
}

/** @param {number} share */
function percent(share) {
  return `${Math.round(100 * share)}%`;
}

/** @param {Hint} hint @param {Pack} pack */
function whereabouts(hint, pack) {
  const places = hint.whereabouts.map(({ place, cards }) => {
    const likely = cards.map(({ card, probability, at_random }) =>
      h(
        "li",
        {},
        chip(card, pack),
        ` ${percent(probability)}`,
        h("small", {}, ` (${percent(at_random)})`),
      ),
    );
    return [h("h4", {}, place), h("ul", { class: "likely" }, likely)];
  });
  const note = places.length
    ? "The play so far makes these likelier than they would be at random, which is in brackets."
    : "The play so far tells little: each unseen card is about as likely to be anywhere.";
  return [h("h3", {}, "Where the hidden cards are"), h("p", { class: "note" }, note), places];
}

/** @param {Hint} hint @param {Pack} pack @param {(steps: string[]) => unknown} choose */
export function hintPanel(hint, pack, choose) {
  const rows = hint.moves.map((move, place) => {
    const standing =
      place === 0 ? "Best" : move.is_close ? "About as good" : `Loses ${move.loss.text}`;
    const about = {
      "aria-label": `Choose ${withWords(move.text, pack)}`,
      "data-key": `hint ${place}`,
    };
    return h(
      "li",
      { class: move.is_close ? "good" : null },
      h("p", { class: "line" }, withChips(capital(move.text), pack)),
      button("Choose", () => choose(move.steps), about),
      h("p", {}, estimate(move.value), h("span", { class: "standing" }, standing)),
      h("p", { class: "note" }, capital(move.why)),
    );
  });
  const more =
    hint.more > 0 ? ` ${hint.more} worse ${hint.more > 1 ? "moves are" : "move is"} left out.` : "";
  return h(
    "section",
    { class: "panel hint", "aria-label": "Hint" },
    h("h2", {}, "Hint"),
    h(
      "p",
      { class: "note" },
      `Each figure is ${hint.unit}, with a 95% interval. A reason compares the move with the best other one.${more}`,
    ),
    h("ol", {}, rows),
    hint.is_hidden && whereabouts(hint, pack),
  );
}

/** @param {Judgement} judgement */
export function cost({ loss, loss_unit }) {
  return [estimate(loss), ` ${loss_unit}`];
}

/** @param {Judgement} judgement @param {Pack} pack */
export function answer({ best, why }, pack) {
  return h("p", {}, "The best move is ", withChips(best, pack), why && ` (${why})`, ".");
}
