// At a real table: each move is clicked in as it happens, and the coach advises.

import { ask, attempt, inTurn, outOfTurn, saveRecord } from "./api.js";
import { withChips, withWords } from "./cards.js";
import { hintPanel } from "./coach.js";
import { DealForm } from "./dealing.js";
import { arrows, button, capital, h, show, speak } from "./dom.js";
import { packPicker } from "./pack.js";
import { moveButton } from "./picking.js";
import { header } from "./rules.js";
import { drawScene, otherMoves } from "./scene.js";

export class RealScreen {
  /** @param {string} key @param {RealTable} state */
  constructor(key, state) {
    this.key = key;
    this.state = state;
    this.run = inTurn();
    /** @type {DealForm | null} */
    this.dealing = null;
    /** @type {Hint | null} */
    this.hint = null;
    /** The place of the entry that is being corrected. @type {number | null} */
    this.correcting = null;
    /** Whose card is being given, where it could be several seats'. @type {number | null} */
    this.mover = null;
    if (state.slots.length && !Object.keys(state.deal).length) this.editDeal();
    else this.draw();
  }

  /** @param {string} action @param {object} order */
  ask(action, order) {
    return ask(`tables/${this.key}/${action}`, { version: this.state.version, ...order });
  }

  editDeal() {
    const finish = (/** @type {Record<number, string>} */ deal) =>
      this.enter((all) => all, { deal });
    this.dealing = new DealForm(this.state, () => this.draw(), finish);
    this.draw();
  }

  /** @param {(entries: Entry[]) => Entry[]} change @param {object} more */
  enter(change, more = {}) {
    return this.run(async () => {
      const order = { deal: this.state.deal, entries: change(this.state.entries), ...more };
      this.state = await this.ask("enter", order);
      this.dealing = this.hint = this.correcting = this.mover = null;
      speak(this.state.question?.text ?? "Entered.");
      this.draw();
    });
  }

  /** @param {number} seat @param {string[]} moves */
  add(seat, ...moves) {
    return this.enter((all) => [...all, ...moves.map((text) => ({ seat, text }))]);
  }

  async advise() {
    const state = this.state;
    const hint = await this.ask("hint", { step: state.step });
    if (this.state !== state) return;
    this.hint = hint;
    this.draw();
    speak(`The best move is ${withWords(hint.moves[0].text, state.pack)}.`);
    document.querySelector(".hint")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
  }

  /** @param {string} words @param {(card: string) => unknown} choose */
  askForCard(words, choose) {
    const { cards, pack } = this.state;
    return [h("p", { class: "prompt" }, words), packPicker(cards, pack, () => true, choose)];
  }

  /** @param {number} place */
  correctionBar(place) {
    const { seat, text } = this.state.entries[place];
    const cancel = () => {
      this.correcting = null;
      this.draw();
    };
    const verb = this.state.entry_verbs[place];
    const replace = (/** @type {string} */ card) =>
      this.enter((all) => all.with(place, { seat, text: `${verb} ${card}`.trim() }));
    return [
      h("p", { class: "so-far" }, "Correcting: ", this.entryWords({ seat, text })),
      verb !== null && this.askForCard("Which card was it really?", replace),
      h(
        "div",
        { class: "buttons" },
        button("Go back to before it", () => this.enter((all) => all.slice(0, place))),
        button("Cancel", cancel, { "data-next": true }),
      ),
    ];
  }

  /** @param {RealTable["offers"][0]} offer @param {boolean} hasPack */
  offerBar({ seat, moves }, hasPack) {
    const { state } = this;
    const { pack, scene } = state;
    const isOwn = seat === state.seat;
    const cards = isOwn ? [] : moves.filter((one) => one.card);
    const loose = isOwn && scene ? otherMoves(scene, moves) : moves.filter((one) => !one.card);
    const verbs = [...new Set(cards.map((one) => one.verb))].join(" or ");
    const moveOf = (/** @type {string} */ card) => cards.find((one) => one.card === card)?.name;
    const open = () => {
      this.mover = seat;
      this.draw();
    };
    const name = state.names[seat];
    const asked = isOwn
      ? `Your move. ${(state.step !== null && scene?.prompt) || ""}`
      : `What did ${name} do?`;
    return h(
      "div",
      { class: "offer", role: "group", "aria-label": `${name}'s move`, "data-seat": seat },
      h("p", { class: "prompt" }, asked),
      h(
        "div",
        { class: "buttons", onkeydown: arrows },
        loose.map((one) => moveButton(one, pack, () => this.add(seat, one.name))),
        verbs &&
          !hasPack &&
          button(`${capital(verbs)} a card…`, open, { "data-key": `pack of ${seat}` }),
      ),
      verbs &&
        hasPack && [
          h("p", { class: "note" }, `${capital(verbs)}:`),
          packPicker(
            state.cards,
            pack,
            (card) => Boolean(moveOf(card)),
            (card) => this.add(seat, moveOf(card) ?? ""),
          ),
        ],
    );
  }

  bar() {
    const { question, offers, is_over, may_be_over } = this.state;
    if (this.correcting !== null) return this.correctionBar(this.correcting);
    if (question) {
      const { seat, verb, at, text } = question;
      const give = (/** @type {string} */ card) =>
        this.enter((all) => all.toSpliced(at, 0, { seat, text: `${verb} ${card}`.trim() }));
      return this.askForCard(text, give);
    }
    if (is_over) {
      const review = h("a", { class: "button primary", href: `#/review/${this.key}/0` }, "Review");
      return [h("p", { class: "prompt" }, "The hand is over."), review];
    }
    const mover = offers.length === 1 ? offers[0].seat : this.mover;
    return [
      offers.length > 1 &&
        h("p", { class: "note" }, "Who moves next depends on cards that you cannot see."),
      offers.map((offer) => this.offerBar(offer, offer.seat === mover)),
      may_be_over &&
        button("The hand has ended", () => this.enter((all) => all, { is_over: true })),
    ];
  }

  /** @param {Entry} entry */
  entryWords({ seat, text }) {
    const { names, pack } = this.state;
    return [seat === null ? "Card: " : `${names[seat]}: `, withChips(text, pack)];
  }

  entriesPanel() {
    const rows = this.state.entries.map((entry, place) => {
      const correct = () => {
        this.correcting = place;
        this.draw();
      };
      const about = { type: "button", "data-key": `entry ${place}`, onclick: correct };
      const words = h("span", {}, this.entryWords(entry));
      return h("li", {}, h("button", about, words, h("span", { class: "note" }, "Correct")));
    });
    return h(
      "section",
      { class: "panel", "aria-label": "Entered so far" },
      h("h2", {}, "Entered so far"),
      h("ol", { class: "decisions scrolls" }, rows),
      !rows.length && h("p", { class: "note" }, "Moves that nobody else sees need no entry."),
    );
  }

  draw() {
    const { state, dealing, hint } = this;
    const { pack, scene, seat } = state;
    const moves = state.offers.find((offer) => offer.seat === seat)?.moves ?? [];
    const pick = (/** @type {string} */ name) => this.add(seat, name);
    const undo = () => this.enter((all) => all.slice(0, -1));
    const isUnchanged = () => this.state === state;
    const advise = () => outOfTurn(this.run, () => this.advise(), isUnchanged);
    const tools = h(
      "div",
      { class: "buttons" },
      state.has_coach && button("Advice", advise, { disabled: state.step === null }),
      button("Undo", undo, { disabled: !state.entries.length }),
      state.slots.length > 0 && button("Change the deal", () => this.editDeal()),
      button("Save hand", () => attempt(() => saveRecord(this.key))),
    );
    const stage = dealing?.draw() ?? [
      scene && drawScene(scene, pack, { moves, raised: [], pick, unpick: () => {} }),
      h("section", { class: "bar tall", "aria-label": "What happened" }, this.bar()),
    ];
    show(
      header(state, "At a real table"),
      h(
        "main",
        { class: "table real" },
        h("div", { class: "stage" }, stage),
        h(
          "aside",
          {},
          !dealing && h("section", { class: "panel tools" }, tools),
          !dealing && hint && hintPanel(hint, pack, (steps) => this.add(seat, ...steps)),
          this.entriesPanel(),
        ),
      ),
    );
  }
}
