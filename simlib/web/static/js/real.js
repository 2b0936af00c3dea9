// At a real table: each move is clicked in as it happens, and the coach advises.

import { ask, attempt, inTurn, outOfTurn, saveRecord } from "./api.js";
import { withChips } from "./cards.js";
import { hintInWords, hintLine, hintPanel } from "./coach.js";
import { DealForm } from "./dealing.js";
import { button, h, show, speak } from "./dom.js";
import { offerBar, somethingElse } from "./offers.js";
import { packPicker } from "./pack.js";
import { header } from "./rules.js";
import { drawScene } from "./scene.js";
import { ShowForm } from "./showdown.js";
import { logPanel, scorePanel } from "./story.js";
import { Unsent } from "./unsent.js";

export class RealScreen {
  /** @param {string} key @param {RealTable} state */
  constructor(key, state) {
    this.key = key;
    this.state = state;
    this.run = inTurn();
    /** @type {DealForm | null} */
    this.dealing = null;
    /** @type {ShowForm | null} */
    this.showing = null;
    /** @type {Hint | null} */
    this.hint = null;
    /** The place of the entry that is being corrected. @type {number | null} */
    this.correcting = null;
    /** Whose card is being given, where it could be several seats'. @type {number | null} */
    this.mover = null;
    this.take(state);
  }

  /** @param {string} action @param {object} order */
  ask(action, order) {
    return ask(`tables/${this.key}/${action}`, { version: this.state.version, ...order });
  }

  /** @param {"deal" | "shown"} what @returns {Unsent<any>} */
  unsent(what) {
    return new Unsent(`${what} ${this.key}`, this.state.version);
  }

  /** Show the table as it now is, with any form that it needs. @param {RealTable} state */
  take(state) {
    this.state = state;
    this.dealing = this.showing = this.hint = this.correcting = this.mover = null;
    const needsDeal = state.slots.length > 0 && !Object.keys(state.deal).length;
    if (needsDeal || this.unsent("deal").read()) this.editDeal();
    else if (state.claim && this.unsent("shown").read()) this.askToShow(state.claim);
    else if (state.unshown.length && !state.ending) this.askToShow(state.unshown[0]);
    else this.draw();
  }

  /** @param {string} action @param {() => object} order */
  change(action, order = () => ({})) {
    return this.run(async () => {
      const state = await this.ask(action, order());
      this.unsent("deal").forget();
      this.unsent("shown").forget();
      speak(state.notice || state.question?.text || state.ending?.headline || "Entered.");
      this.take(state);
    });
  }

  editDeal() {
    const unsent = this.unsent("deal");
    const cancel = () => {
      unsent.forget();
      this.take(this.state);
    };
    this.dealing = new DealForm(this.state, unsent, {
      redraw: () => this.draw(),
      finish: (deal) => this.amend({ deal }),
      cancel: Object.keys(this.state.deal).length ? cancel : null,
    });
    this.draw();
  }

  /** @param {Unshown} asked */
  askToShow(asked) {
    const unsent = this.unsent("shown");
    const cancel = () => {
      unsent.forget();
      this.showing = null;
      this.draw();
    };
    const enter = (/** @type {Partial<EnteredHand>} */ more) => this.amend(more);
    this.showing = new ShowForm(this.state, asked, unsent, {
      redraw: () => this.draw(),
      enter,
      cancel,
    });
    this.draw();
  }

  /** Change a part of the hand, and keep all the rest. @param {Partial<EnteredHand>} more */
  amend(more) {
    return this.change("enter", () => {
      const { deal, entries, is_over, shown, result } = this.state;
      return { deal, entries, is_over, shown, result, ...more };
    });
  }

  /** Change the entries, after which the hand has its end still to come.
   * @param {(entries: Entry[]) => Entry[]} change */
  enter(change) {
    return this.change("enter", () => ({
      deal: this.state.deal,
      entries: change(this.state.entries),
    }));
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
    speak(hintInWords(hint, state.pack));
  }

  /** @param {string} words @param {(card: string) => unknown} choose */
  askForCard(words, choose) {
    const { cards, pack } = this.state;
    return [h("p", { class: "prompt" }, words), packPicker(cards, pack, choose)];
  }

  /** @param {number} place */
  correctionBar(place) {
    const { entries, entry_verbs } = this.state;
    const { seat, text } = entries[place];
    const cancel = () => {
      this.correcting = null;
      this.draw();
    };
    const verb = entry_verbs[place];
    const replace = (/** @type {string} */ card) =>
      this.amend({ entries: entries.with(place, { seat, text: `${verb} ${card}`.trim() }) });
    const goBack = () => {
      const later = entries.length - place - 1;
      const question = `Drop this entry and the ${later} after it? Undo brings them back.`;
      if (!later || confirm(question)) this.enter((all) => all.slice(0, place));
    };
    return [
      h("p", { class: "so-far" }, "Correcting: ", this.entryWords({ seat, text })),
      verb !== null && this.askForCard("Which card was it really?", replace),
      h(
        "div",
        { class: "buttons" },
        button("Go back to before it", goBack),
        button("Cancel", cancel, { "data-next": true }),
      ),
    ];
  }

  endBar() {
    const { ending, unshown, has_score, hand } = this.state;
    const hasNext = !has_score || (ending && !ending.is_last);
    const next = { class: "primary", "data-urgent": true };
    return [
      h("p", { class: "prompt" }, ending?.headline ?? "The hand is over. Its score is not known."),
      h(
        "div",
        { class: "buttons" },
        hasNext && button("Next hand", () => this.change("deal"), next),
        unshown.length > 0 && button("Give the cards shown", () => this.askToShow(unshown[0])),
        h("a", { class: "button", href: `#/review/${this.key}/${hand}` }, "Review"),
      ),
    ];
  }

  movesBar() {
    const { state } = this;
    const { offers, claim, may_be_over } = state;
    const others = offers.filter((offer) => offer.seat !== state.seat);
    const mover = others.length === 1 ? others[0].seat : this.mover;
    const add = (/** @type {number} */ seat, /** @type {string} */ move) => this.add(seat, move);
    const open = (/** @type {number} */ seat) => () => {
      this.mover = seat;
      this.draw();
    };
    const end = () => this.amend({ is_over: true });
    const inTurns = [...others, ...offers.filter((offer) => offer.seat === state.seat)];
    return [
      offers.length > 1 &&
        h("p", { class: "note" }, "Who moves next depends on cards that you cannot see."),
      inTurns.map((one) => offerBar(state, one, add, one.seat === mover ? null : open(one.seat))),
      (claim || may_be_over) &&
        h(
          "div",
          { class: "buttons" },
          claim && button(claim.words, () => this.askToShow(claim), { "data-key": "claim" }),
          may_be_over && !(claim && offers.length) && button("The hand has ended", end),
        ),
      somethingElse(state, add, end),
    ];
  }

  bar() {
    const { question, is_over } = this.state;
    if (this.correcting !== null) return this.correctionBar(this.correcting);
    if (this.showing) return this.showing.draw();
    if (!question) return is_over ? this.endBar() : this.movesBar();
    const { seat, verb, at, text, replaces } = question;
    const give = (/** @type {string} */ card) => {
      const entry = { seat, text: `${verb} ${card}`.trim() };
      this.enter((all) => all.toSpliced(at, Number(replaces), entry));
    };
    return this.askForCard(text, give);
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
        document.querySelector(".bar")?.scrollIntoView({ block: "nearest" });
      };
      const about = { type: "button", "data-key": `entry ${place}`, onclick: correct };
      const words = h("span", {}, `${place + 1}. `, this.entryWords(entry));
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

  tools() {
    const { state, dealing } = this;
    const isUnchanged = () => this.state === state;
    const advise = () => outOfTurn(this.run, () => this.advise(), isUnchanged);
    const undo = button("Undo", () => this.change("undo"), { disabled: !state.can_undo });
    if (dealing) return !dealing.owner.cancel && state.can_undo && undo;
    return [
      state.has_coach && button("Advice", advise, { disabled: state.step === null }),
      undo,
      state.slots.length > 0 && button("Change the deal", () => this.editDeal()),
      button("Save hand", () => attempt(() => saveRecord(this.key))),
    ];
  }

  outcome() {
    const { ending, lines, pack, has_score } = this.state;
    if (ending) return scorePanel(ending, pack, has_score);
    return lines.length > 0 && logPanel(lines, pack);
  }

  draw() {
    const { state, dealing, hint } = this;
    const { pack, scene, seat, notice } = state;
    const moves = state.offers.find((offer) => offer.seat === seat)?.moves ?? [];
    const pick = (/** @type {string} */ name) => this.add(seat, name);
    const follow = (/** @type {string[]} */ steps) => this.add(seat, ...steps);
    const stage = dealing?.draw() ?? [
      scene && drawScene(scene, pack, { moves, raised: [], pick, unpick: () => {} }),
      h(
        "section",
        { class: "bar tall", "aria-label": "What happened" },
        notice && h("p", { class: "notice" }, withChips(`${notice}.`, pack)),
        hint && this.correcting === null && hintLine(hint, pack, follow),
        this.bar(),
      ),
    ];
    const tools = this.tools();
    const main = h(
      "main",
      { class: "table real" },
      h("div", { class: "stage" }, stage),
      h(
        "aside",
        {},
        tools && h("section", { class: "panel tools" }, h("div", { class: "buttons" }, tools)),
        !dealing && hint && hintPanel(hint, pack, follow),
        !dealing && this.outcome(),
        this.entriesPanel(),
      ),
    );
    show(header(state, `At a real table${state.hand ? `, hand ${state.hand + 1}` : ""}`), main);
  }
}
