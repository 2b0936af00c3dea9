// At a real table: the cards that are shown at the end of a hand, or else its points.

import { cardArt, spoken } from "./cards.js";
import { button, h } from "./dom.js";
import { packPicker } from "./pack.js";

export class ShowForm {
  /**
   * @param {RealTable} table @param {Unshown} asked
   * @param {import("./unsent.js").Unsent<string[]>} unsent
   * @param {{redraw: () => void, enter: (more: Partial<EnteredHand>) => unknown, cancel?: () => void}} owner
   */
  constructor(table, asked, unsent, owner) {
    this.table = table;
    this.asked = asked;
    this.unsent = unsent;
    this.owner = owner;
    this.picked = unsent.read() ?? [];
    this.takesPoints = false;
  }

  /** @param {string[]} picked */
  change(picked) {
    this.picked = picked;
    this.unsent.keep(picked);
    this.owner.redraw();
  }

  /** @param {boolean} takesPoints */
  turn(takesPoints) {
    this.takesPoints = takesPoints;
    this.owner.redraw();
  }

  boxes() {
    const { pack } = this.table;
    const { known, size } = this.asked;
    const picked = this.picked.map((card) => {
      const about = { "aria-label": `${spoken(card, pack)}: take it out`, "data-key": card };
      const onclick = () => this.change(this.picked.filter((one) => one !== card));
      return h("button", { type: "button", class: "card", ...about, onclick }, cardArt(card, pack));
    });
    const gaps = Array.from({ length: size - known.length - picked.length }, () =>
      h("span", { class: "card gap" }),
    );
    const fixed = known.map((card) => h("span", { class: "card" }, cardArt(card, pack)));
    return h("span", { class: "cards row shown" }, fixed, picked, gaps);
  }

  cardsBar() {
    const { table, asked, picked, owner } = this;
    const name = table.names[asked.seat];
    const all = [...asked.known, ...picked];
    const isFull = all.length === asked.size;
    const isOpen = (/** @type {string} */ card) => !isFull && !all.includes(card);
    const done = () => owner.enter({ shown: { ...table.shown, [asked.seat]: all.join(" ") } });
    const words = asked.pile ? `are in the ${asked.pile}` : `does ${name} show`;
    return [
      h("p", { class: "prompt" }, `Which cards ${words}?`),
      this.boxes(),
      packPicker(table.cards, table.pack, (card) => this.change([...picked, card]), { isOpen }),
      h(
        "div",
        { class: "buttons" },
        button("Done", done, { class: "primary", disabled: !isFull, "data-urgent": isFull }),
        !table.result && button("Give the points instead", () => this.turn(true)),
        owner.cancel && button("Cancel", owner.cancel),
      ),
    ];
  }

  pointsBar() {
    const { names } = this.table;
    const boxes = names.map((name) =>
      h("input", { type: "number", step: 1, required: true, "data-key": `points of ${name}` }),
    );
    const onsubmit = (/** @type {Event} */ event) => {
      event.preventDefault();
      this.owner.enter({ result: boxes.map((box) => Number(box.value)) });
    };
    return h(
      "form",
      { onsubmit },
      h("p", { class: "prompt" }, "How many points did each make in this hand?"),
      boxes.map((box, seat) => h("label", { class: "field" }, h("span", {}, names[seat]), box)),
      h(
        "div",
        { class: "buttons" },
        h("button", { class: "primary", "data-key": "Done" }, "Done"),
        button("Give the cards instead", () => this.turn(false)),
      ),
    );
  }

  draw() {
    return this.takesPoints ? this.pointsBar() : this.cardsBar();
  }
}
