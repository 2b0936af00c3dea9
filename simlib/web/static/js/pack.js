// The whole pack laid out by suit, from which to click a card.

import { chip, spoken } from "./cards.js";
import { arrows, h } from "./dom.js";

/** @param {string} name @param {Pack} pack */
function rowOf(name, pack) {
  if (pack.kind === "tarot") return name.startsWith("T") ? "T" : name.slice(-2);
  return { standard: name.slice(-1), topper: name.slice(1), plain: "" }[pack.kind];
}

/**
 * @param {string[]} cards @param {Pack} pack @param {(card: string) => boolean} isOpen
 * @param {(card: string) => unknown} choose
 */
export function packPicker(cards, pack, isOpen, choose) {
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
          disabled: !isOpen(card),
          "data-next": isOpen(card),
          onclick: () => choose(card),
        };
        return h("button", { type: "button", ...about, ...state }, chip(card, pack));
      });
    return h("div", {}, buttons);
  });
  const about = { class: `pack ${pack.kind}`, role: "group", "aria-label": "The pack" };
  return h("div", { ...about, onkeydown: arrows }, rows);
}
