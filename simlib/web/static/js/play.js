// A hand or a match against the bots.

import { ask, attempt, inTurn, linger, once, outOfTurn, Refusal, saveRecord } from "./api.js";
import { withChips, withWords } from "./cards.js";
import { answer, cost, hintInWords, hintLine, hintPanel } from "./coach.js";
import { button, h, select, show, speak, toggle } from "./dom.js";
import { Picker } from "./picking.js";
import { header } from "./rules.js";
import { drawScene } from "./scene.js";
import { PACES, set, setting } from "./settings.js";
import { logPanel, scorePanel } from "./story.js";

export class PlayScreen {
  /** @param {string} key @param {BotTable} state */
  constructor(key, state) {
    this.key = key;
    this.state = state;
    this.run = inTurn();
    /** @type {Picker | null} */
    this.picker = null;
    /** @type {Hint | "asked" | null} */
    this.hint = null;
    /** @type {{steps: string[], judgement: Judgement, isTold: boolean} | null} */
    this.warning = null;
    /** What the others have done since the player last moved. @type {string[]} */
    this.news = [];
    this.playAgain = once(async () => {
      const { choice, is_match, opponent, chosen_seat: seat } = state;
      const table = await ask("tables", { ...choice, is_match, opponent, seat });
      location.hash = `#/table/${table.key}`;
    });
    this.run(() => this.take(state));
  }

  /** @param {string} action @param {object} order */
  ask(action, order = {}) {
    return ask(`tables/${this.key}/${action}`, { version: this.state.version, ...order });
  }

  /** Show a new state, and then the bots' moves one by one. @param {BotTable} next */
  async take(next) {
    let state = next;
    this.picker = this.hint = this.warning = null;
    this.news = [];
    while (!state.draft && !state.ending) {
      this.state = state;
      this.draw();
      const reply = await this.ask("advance");
      for (const frame of /** @type {Frame[]} */ (reply.frames)) {
        if (!frame.lines.length) continue;
        await linger(Number(setting("pace")));
        this.state = { ...this.state, frame, log: [...this.state.log, ...frame.lines] };
        this.news.push(...frame.lines);
        speak(withWords(frame.lines.join(". "), state.pack));
        this.draw();
      }
      state = reply.state;
    }
    this.state = state;
    if (state.draft) {
      const redraw = () => this.draw();
      const make = (/** @type {string[]} */ steps) => this.offer(steps);
      const moment = { version: state.version, hand: state.hand, step: state.step };
      const run = (/** @type {() => unknown} */ deed) =>
        this.run(() => this.state === state && deed());
      this.picker = new Picker(this.key, moment, state.draft, { run, redraw, make });
    }
    speak(state.ending?.headline ?? `Your turn. ${state.frame.scene.prompt}`);
    this.draw();
  }

  /** @param {string[]} steps */
  async offer(steps) {
    if (setting("warn") && this.state.has_coach) {
      const judgement = await this.ask("judge", { steps });
      if (judgement.verdict === "mistake") {
        this.warning = { steps, judgement, isTold: false };
        this.draw();
        return document.querySelector(".warning")?.scrollIntoView({ block: "nearest" });
      }
    }
    await this.play(steps);
  }

  /** @param {string[]} steps */
  async play(steps) {
    /** @type {BotTable} */
    const state = await this.ask("play", { steps });
    speak(withWords(state.log.slice(this.state.log.length).join(". "), state.pack));
    await this.take(state);
  }

  /** The player may go on picking meanwhile, so this does not wait its turn. */
  async askForHint() {
    const picker = this.picker;
    if (!picker || this.hint === "asked") return;
    this.hint = "asked";
    this.draw();
    /** @type {Hint} */
    let hint;
    try {
      hint = await this.ask("hint", picker.moment);
    } catch (error) {
      if (this.picker === picker) this.hint = null;
      if (error instanceof Refusal) this.draw();
      throw error;
    }
    if (this.picker !== picker) return;
    this.hint = hint;
    this.draw();
    speak(hintInWords(hint, this.state.pack));
  }

  /** Lay out a move of the hint's, to be confirmed. @param {string[]} steps */
  choose(steps) {
    const { picker } = this;
    return this.run(async () => {
      if (!picker || picker !== this.picker) return;
      this.warning = null;
      picker.isMade = false;
      await picker.suggest(steps);
      document.querySelector(".stage")?.scrollIntoView({ block: "end" });
    });
  }

  /** @param {NonNullable<PlayScreen["warning"]>} warning */
  warningBar(warning) {
    const { judgement, steps } = warning;
    const again = () => {
      this.warning = null;
      this.picker?.reset();
    };
    const tell = () => {
      warning.isTold = true;
      this.draw();
    };
    const anyway = () => this.run(() => this.warning === warning && this.play(steps));
    return h(
      "div",
      { class: "warning", role: "alertdialog", "aria-label": "Are you sure?" },
      h("p", {}, h("b", {}, "Are you sure? "), "There is a better move, by ", cost(judgement), "."),
      warning.isTold && answer(judgement, this.state.pack),
      h(
        "div",
        { class: "buttons" },
        button("Think again", again, { class: "primary", "data-urgent": true }),
        button("Play anyway", anyway),
        !warning.isTold && button("Tell me", tell),
      ),
    );
  }

  /** @param {Ending} ending */
  endingBar(ending) {
    const { state, key } = this;
    const deal = () =>
      this.run(async () => this.state === state && this.take(await this.ask("deal")));
    const main = { class: "primary", "data-next": true };
    return [
      h("p", { class: "prompt" }, ending.headline),
      h(
        "div",
        { class: "buttons" },
        ending.is_last
          ? button("Play again", () => this.run(this.playAgain), main)
          : button("Next hand", deal, main),
        h("a", { class: "button", href: `#/review/${key}/${state.hand}` }, "Review"),
      ),
    ];
  }

  /** The hint until a move is begun, or else what the others have just done. */
  latest() {
    const { hint, picker, state } = this;
    if (hint === "asked") {
      return h("p", { class: "latest", role: "status" }, "The coach is thinking…");
    }
    if (hint && !picker?.clicks.length) {
      return hintLine(hint, state.pack, (steps) => this.choose(steps));
    }
    const lines = this.news.slice(-2).map((line) => line.trim());
    return h("p", { class: "latest" }, withChips(lines.join(" · "), state.pack));
  }

  bar() {
    const { state, picker, warning } = this;
    if (warning) return this.warningBar(warning);
    if (state.ending) return this.endingBar(state.ending);
    const mover = state.frame.scene.seats.find((seat) => seat.is_to_move);
    return [
      this.latest(),
      picker
        ? picker.bar(state.pack)
        : h("p", { class: "prompt" }, mover && `${mover.name} is to move…`),
      this.quickTools(),
    ];
  }

  /** Beside the move, where a thumb can reach them. */
  quickTools() {
    const { state } = this;
    const undo = () =>
      this.run(async () => this.state.can_undo && this.take(await this.ask("undo")));
    const isUnchanged = () => this.state === state;
    const hint = () => outOfTurn(this.run, () => this.askForHint(), isUnchanged);
    const about = { disabled: !this.picker, "data-key": "Hint" };
    return h(
      "div",
      { class: "buttons quick" },
      state.has_coach && button(this.hint === "asked" ? "Hint…" : "Hint", hint, about),
      button("Undo", undo, { disabled: !state.can_undo }),
    );
  }

  tools() {
    const { state, key } = this;
    const earlier = Array.from({ length: state.hand }, (_, hand) =>
      h(
        "a",
        { href: `#/review/${key}/${hand}`, "aria-label": `Review hand ${hand + 1}` },
        `${hand + 1}`,
      ),
    );
    return h(
      "section",
      { class: "panel tools", "aria-label": "Settings" },
      state.has_coach &&
        toggle("Warn me of a clear mistake", Boolean(setting("warn")), (on) =>
          set("warn", on ? "1" : ""),
        ),
      select("The bots' pace", PACES, setting("pace"), (pace) => set("pace", pace)),
      h(
        "div",
        { class: "buttons" },
        button("Save hand", () => attempt(() => saveRecord(key, state.hand))),
      ),
      earlier.length > 0 && h("p", { class: "earlier" }, "Review a hand: ", earlier),
    );
  }

  draw() {
    const { state, picker, hint } = this;
    const { pack } = state;
    show(
      header(state, state.is_match ? `Hand ${state.hand + 1}` : "One hand"),
      h(
        "main",
        { class: state.ending ? "table ended" : "table" },
        h(
          "div",
          { class: "stage" },
          picker ? picker.table(pack) : drawScene(state.frame.scene, pack),
          h("section", { class: "bar", "aria-label": "Your move" }, this.bar()),
        ),
        h(
          "aside",
          {},
          state.ending && scorePanel(state.ending, pack, state.is_match),
          hint && hint !== "asked" && hintPanel(hint, pack, (steps) => this.choose(steps)),
          logPanel(state.log, pack),
          this.tools(),
        ),
      ),
    );
  }
}
