// At a real table: clicking in the cards of the deal.

import { cardArt, spoken } from "./cards.js";
import { button, h } from "./dom.js";
import { packPicker } from "./pack.js";

/** @param {RealTable} table */
function whoBegins({ dealer, seat, names }) {
  if (dealer === null) return seat === 0 ? "You play first." : `${names[0]} plays first.`;
  return seat === dealer ? "You deal." : `${names[dealer]} deals.`;
}

export class DealForm {
  /**
   * @param {RealTable} table @param {import("./unsent.js").Unsent<RealTable["deal"]>} unsent
   * @param {{redraw: () => void, finish: (deal: RealTable["deal"]) => unknown, cancel: (() => void) | null}} owner
   */
  constructor(table, unsent, owner) {
    this.table = table;
    this.unsent = unsent;
    this.owner = owner;
    this.deal = unsent.read() ?? { ...table.deal };
    const isOwn = (/** @type {Slot} */ slot) => Number(slot.group === "Your cards");
    this.slots = table.slots.toSorted((one, other) => isOwn(other) - isOwn(one));
    this.current = this.firstGap();
  }

  redraw() {
    this.unsent.keep(this.deal);
    this.owner.redraw();
  }

  firstGap() {
    return this.slots.find((slot) => slot.is_needed && !this.deal[slot.number]);
  }

  /** @param {Slot} slot */
  box(slot) {
    const card = this.deal[slot.number];
    const reopen = () => {
      delete this.deal[slot.number];
      this.current = slot;
      this.redraw();
    };
    const content = card ? `${spoken(card, this.table.pack)}: change it` : "empty";
    const about = {
      class: `card ${card ? "" : "gap"} ${slot === this.current ? "raised" : ""}`,
      "aria-label": `${slot.group}, card ${slot.place}, ${content}`,
      "aria-current": slot === this.current && "true",
      "data-key": `slot ${slot.number}`,
      "data-slot": slot.number,
    };
    const tag = slot.is_placed && `no. ${slot.place}${slot.is_needed ? "" : "?"}`;
    return h(
      "button",
      { type: "button", ...about, onclick: reopen },
      card && cardArt(card, this.table.pack),
      tag && h("span", { class: "tag" }, tag),
    );
  }

  draw() {
    const { table, slots, deal, owner } = this;
    const groups = [...new Set(slots.map((slot) => slot.group))].map((group) => {
      const boxes = slots.filter((slot) => slot.group === group).map((slot) => this.box(slot));
      const caption = h("span", { class: "caption" }, h("b", {}, group));
      return h("div", { class: "zone is-row" }, h("span", { class: "cards row" }, boxes), caption);
    });
    const choose = (/** @type {string} */ card) => {
      if (this.current) deal[this.current.number] = card;
      this.current = this.firstGap();
      this.redraw();
    };
    const isOpen = (/** @type {string} */ card) =>
      Boolean(this.current && (this.current.may_repeat || !Object.values(deal).includes(card)));
    const notes = [
      table.hand > 0 && whoBegins(table),
      "Click a card above to change it.",
      slots.filter((slot) => slot.group === "Turned up").length > 1 &&
        "Give those turned up in order.",
      slots.some((slot) => slot.is_placed) && "A numbered card is the one dealt in that place.",
      slots.some((slot) => !slot.is_needed) && "Fill in one with ? only if it was shown.",
    ];
    const isReady = !this.firstGap();
    const done = { class: "primary", disabled: !isReady, "data-urgent": isReady };
    const prompt = this.current
      ? `${this.current.group}: click card ${this.current.place}.`
      : "That is the deal.";
    return [
      h("div", { class: "felt" }, h("div", { class: "zones" }, groups)),
      h(
        "section",
        { class: "bar tall", "aria-label": "The deal" },
        h("p", { class: "prompt" }, prompt),
        h("p", { class: "note" }, notes.filter(Boolean).join(" ")),
        packPicker(table.cards, table.pack, choose, { isOpen }),
        h(
          "div",
          { class: "buttons" },
          button("Done", () => owner.finish({ ...deal }), done),
          owner.cancel && button("Cancel", owner.cancel),
        ),
      ),
    ];
  }
}
