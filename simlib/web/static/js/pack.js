// The whole pack laid out by suit, from which to click a card.

import { chip, spoken } from "./cards.js";
import { arrows, h } from "./dom.js";

/** A phone shows the Triple Topper pack one number at a time. */
let numberOnShow = "1";

/** @param {string} name @param {Pack} pack */
function rowOf(name, pack) {
  if (pack.kind === "tarot") return name.startsWith("T") ? "T" : name.slice(-2);
  return { standard: name.slice(-1), topper: name.slice(0, 2), plain: "" }[pack.kind];
}

/** @param {HTMLElement[]} rows */
function byNumber(rows) {
  const numbers = [...new Set(rows.map((row) => row.dataset.number ?? ""))];
  const groups = numbers.map((number) =>
    h(
      "div",
      { class: "group" },
      rows.filter((row) => row.dataset.number === number),
    ),
  );
  const turnTo = (/** @type {string} */ chosen) => {
    numberOnShow = chosen;
    numbers.forEach((number, at) => {
      tabs[at].setAttribute("aria-pressed", `${number === chosen}`);
      groups[at].classList.toggle("on-show", number === chosen);
    });
  };
  const tabs = numbers.map((number) => {
    const about = { "aria-label": `Cards with the number ${number}`, "data-number": number };
    return h("button", { type: "button", ...about, onclick: () => turnTo(number) }, number);
  });
  turnTo(numbers.includes(numberOnShow) ? numberOnShow : numbers[0]);
  return [h("div", { class: "numbers" }, tabs), groups];
}

/**
 * An unlikely card is dim, but it can be clicked: the answer then says why it cannot be.
 * @param {string[]} cards @param {Pack} pack @param {(card: string) => unknown} choose
 * @param {{isOpen?: (card: string) => boolean, isLikely?: (card: string) => boolean}} which
 */
export function packPicker(cards, pack, choose, { isOpen = () => true, isLikely = isOpen } = {}) {
  const rows = [...new Set(cards.map((card) => rowOf(card, pack)))].map((row) => {
    const buttons = cards
      .filter((card) => rowOf(card, pack) === row)
      .map((card) => {
        const about = {
          "aria-label": spoken(card, pack),
          "data-card": card,
          "data-key": `pack ${card}`,
        };
        const state = {
          class: !isLikely(card) && "unlikely",
          disabled: !isOpen(card),
          "data-next": isLikely(card),
          onclick: () => choose(card),
        };
        return h("button", { type: "button", ...about, ...state }, chip(card, pack));
      });
    return h("div", { class: "suit", "data-number": row[0] }, buttons);
  });
  const about = { class: `pack ${pack.kind}`, role: "group", "aria-label": "The pack" };
  return h("div", { ...about, onkeydown: arrows }, pack.kind === "topper" ? byNumber(rows) : rows);
}
