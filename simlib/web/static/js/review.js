// Going through a hand: what each decision cost, and another try at the mistakes.

import { ask, attempt, inTurn, outOfTurn, Refusal, saveRecord } from "./api.js";
import { withChips, withWords } from "./cards.js";
import { answer, cost, estimate } from "./coach.js";
import { button, capital, h, select, show, speak, toggle } from "./dom.js";
import { Picker } from "./picking.js";
import { header } from "./rules.js";
import { drawScene } from "./scene.js";
import { told } from "./story.js";

const VERDICTS = { best: "✓ Best", close: "✓ About as good", mistake: "✗ Mistake" };

export class ReviewScreen {
  /** @param {string} key @param {number} hand @param {Review} review */
  constructor(key, hand, review) {
    this.key = key;
    this.hand = hand;
    this.review = review;
    this.pack = review.state.pack;
    // A finished hand against bots stays as it is while the match goes on.
    this.version = review.state.kind === "bots" ? undefined : review.state.version;
    this.run = inTurn();
    this.step = review.decisions[0]?.step ?? 0;
    this.isFaceUp = false;
    /** By step. @type {Map<number, Judgement>} */
    this.judged = new Map();
    /** The steps whose answers have been asked for. @type {Set<number>} */
    this.answered = new Set();
    /** @type {Reckoning | null} */
    this.reckoning = null;
    /** @type {{picker: Picker, outcome: Judgement | null} | null} */
    this.retry = null;
    this.hasFailed = false; // to judge them all
    if (review.state.has_coach) this.judge();
    else this.draw();
  }

  /** @param {string} action @param {object} order */
  ask(action, order = {}) {
    return ask(`tables/${this.key}/${action}`, {
      version: this.version,
      hand: this.hand,
      ...order,
    });
  }

  judge() {
    this.hasFailed = false;
    this.draw();
    outOfTurn(this.run, () =>
      this.judgeAll().catch((error) => {
        this.hasFailed = error instanceof Refusal;
        if (this.hasFailed) this.draw();
        throw error;
      }),
    );
  }

  async judgeAll() {
    for (const { step } of this.review.decisions) {
      if (!this.judged.has(step)) this.judged.set(step, await this.ask("judge", { step }));
      this.draw();
    }
    this.reckoning = await this.ask("reckon");
    this.draw();
  }

  /** @param {number} step */
  go(step) {
    this.step = step;
    this.retry = null;
    speak(withWords(this.review.frames[step].lines.join(". "), this.pack));
    this.draw();
  }

  /** @param {number} step */
  async tryAgain(step) {
    const start = await this.ask("pick", { step });
    const make = async (/** @type {string[]} */ steps) => {
      retry.outcome = await this.ask("judge", { step, steps });
      this.draw();
    };
    const owner = { run: this.run, redraw: () => this.draw(), make };
    /** @type {NonNullable<ReviewScreen["retry"]>} */
    const retry = {
      picker: new Picker(this.key, { version: this.version, hand: this.hand, step }, start, owner),
      outcome: null,
    };
    this.step = step;
    this.retry = retry;
    this.draw();
  }

  /** @param {Judgement} judgement */
  mistakeButtons(judgement) {
    const { step } = this;
    const reveal = () => {
      this.answered.add(step);
      this.go(step);
      speak(withWords(`The best move: ${judgement.best}`, this.pack));
    };
    return [
      button("Try again", () => this.run(() => this.tryAgain(step)), {
        class: "primary",
        "data-next": true,
      }),
      !this.answered.has(step) && button("Show the answer", reveal),
    ];
  }

  /** @param {NonNullable<ReviewScreen["retry"]>} retry */
  retryBar({ picker, outcome }) {
    const stop = button("Back to the review", () => this.go(this.step), {
      "data-next": Boolean(outcome),
    });
    if (!outcome) {
      return [h("p", { class: "latest" }, "Find a better move."), picker.bar(this.pack), stop];
    }
    const isWrong = outcome.verdict === "mistake";
    const praise =
      outcome.verdict === "best" ? "That is the best move." : "That is about as good as the best.";
    return [
      h(
        "p",
        { class: `verdict ${outcome.verdict}`, role: "status" },
        isWrong ? ["✗ Not that: it gives up ", cost(outcome), "."] : `✓ Yes. ${praise}`,
      ),
      h("div", { class: "buttons" }, isWrong && this.mistakeButtons(outcome), stop),
    ];
  }

  /** @param {Decision} decision */
  decisionBar({ step, text }) {
    const judgement = this.judged.get(step);
    const played = h("p", { class: "prompt" }, "Your move: ", withChips(text, this.pack));
    if (!judgement)
      return [played, this.review.state.has_coach && h("p", {}, "The coach is judging it…")];
    const { verdict } = judgement;
    const isWrong = verdict === "mistake";
    return [
      played,
      h(
        "p",
        { class: `verdict ${verdict}` },
        VERDICTS[verdict],
        isWrong && [": it gave up ", cost(judgement), "."],
        verdict === "close" && [" as the best move: ", withChips(judgement.best, this.pack)],
      ),
      isWrong && this.answered.has(step) && answer(judgement, this.pack),
      isWrong && h("div", { class: "buttons" }, this.mistakeButtons(judgement)),
    ];
  }

  bar() {
    if (this.retry) return this.retryBar(this.retry);
    const { frames, decisions, scoring } = this.review;
    const { step } = this;
    // The parts of a compound move are passed over, and so are moves that tell nothing.
    const stops = frames.flatMap((frame, at) => {
      const isInside = decisions.some((one) => one.step < at && at < one.step + one.length);
      const isStop = decisions.some((one) => one.step === at) || frame.lines.length > 0;
      return isStop && !isInside ? [at] : [];
    });
    const [before, after] = [stops.findLast((at) => at < step), stops.find((at) => at > step)];
    const decision = decisions.find((one) => one.step === step);
    const isEnd = step === frames.length - 1 && scoring.length > 0;
    const since = frames.slice(before === undefined ? 0 : before + 1, step + 1);
    const lines = isEnd ? scoring : since.flatMap((frame) => frame.lines);
    const stepping = (/** @type {number | undefined} */ to) => ({
      disabled: to === undefined,
      "data-repeats": true,
    });
    return [
      h(
        "div",
        { class: "buttons" },
        button("‹ Back", () => this.go(before ?? 0), stepping(before)),
        h("span", { class: "note" }, `${stops.indexOf(step) + 1} of ${stops.length}`),
        button("Next ›", () => this.go(after ?? step), stepping(after)),
      ),
      h("ol", { class: "story", tabindex: isEnd && 0 }, told(lines, this.pack)),
      decision && this.decisionBar(decision),
    ];
  }

  reckoningPanel() {
    const { reckoning, judged } = this;
    if (!reckoning) {
      const progress = h("progress", { max: this.review.decisions.length, value: judged.size });
      return h(
        "section",
        { class: "panel" },
        h("label", {}, "Judging your decisions ", progress),
        this.hasFailed && button("Go on judging", () => this.hasFailed && this.judge()),
      );
    }
    /** @type {[string, Figure | undefined][]} */
    const parts = [
      ["Expected at your first decision", reckoning.promised],
      ["Skill: what you gave up", reckoning.skill],
      ["Luck, and the others' play", reckoning.luck],
      ["At the end", reckoning.result],
    ];
    const rows = parts.map(
      ([name, figure]) =>
        figure && h("tr", {}, h("th", { scope: "row" }, name), h("td", {}, estimate(figure))),
    );
    return h(
      "section",
      { class: "panel reckoning", "aria-label": "Skill and luck" },
      h("h2", {}, "Skill and luck"),
      h("table", {}, h("tbody", {}, rows)),
      h(
        "p",
        { class: "note" },
        `Figures are ${reckoning.unit}. Each move is judged only by what you could see.`,
        " The figures are sampled afresh, so they may differ a little from a hint's.",
        !reckoning.luck && " Luck is told only for a finished hand with every card known.",
      ),
    );
  }

  decisionsPanel() {
    const rows = this.review.decisions.map(({ step, text }) => {
      const judgement = this.judged.get(step);
      const about = {
        "data-key": `decision ${step}`,
        "aria-current": step === this.step && "step",
      };
      const verdict = judgement && [
        VERDICTS[judgement.verdict],
        judgement.verdict === "mistake" && ` −${judgement.loss.text}`,
      ];
      const choice = h(
        "button",
        { type: "button", ...about, onclick: () => this.go(step) },
        h("span", {}, withChips(capital(text), this.pack)),
        h("span", { class: `verdict ${judgement?.verdict ?? ""}` }, verdict),
      );
      return h("li", {}, choice);
    });
    return h(
      "section",
      { class: "panel", "aria-label": "Your decisions" },
      h("h2", {}, "Your decisions"),
      rows.length
        ? h("ol", { class: "decisions" }, rows)
        : h("p", {}, "You had no choice to make."),
    );
  }

  tools() {
    const { key, review } = this;
    const { kind, seat, seats } = review.state;
    const turnUp = (/** @type {boolean} */ on) => {
      this.isFaceUp = on;
      this.draw();
    };
    const sit = (/** @type {string} */ chosen) =>
      this.run(async () => {
        await ask(`tables/${key}/sit`, { version: this.version, seat: Number(chosen) });
        dispatchEvent(new HashChangeEvent("hashchange"));
      });
    /** @type {[string, string][]} */
    const places = Array.from({ length: seats ?? 0 }, (_, one) => [`${one}`, `Seat ${one}`]);
    return h(
      "section",
      { class: "panel tools" },
      h(
        "div",
        { class: "buttons" },
        kind !== "record" &&
          h("a", { class: "button", href: `#/table/${key}` }, "Back to the table"),
        button("Save hand", () => attempt(() => saveRecord(key, this.hand))),
      ),
      review.face_up.length > 0 && toggle("Show everybody's cards", this.isFaceUp, turnUp),
      places.length > 0 && select("Seen from", places, `${seat}`, sit),
    );
  }

  draw() {
    const { review, step, retry, pack } = this;
    const { scene } = review.frames[step];
    const seats = this.isFaceUp ? review.face_up[step] : scene.seats;
    show(
      header(review.state, review.state.is_match ? `Review of hand ${this.hand + 1}` : "Review"),
      h(
        "main",
        { class: "table" },
        h(
          "div",
          { class: "stage" },
          retry ? retry.picker.table(pack) : drawScene({ ...scene, seats }, pack),
          h("section", { class: "bar", "aria-label": "This move" }, this.bar()),
        ),
        h(
          "aside",
          {},
          review.state.has_coach && this.reckoningPanel(),
          this.decisionsPanel(),
          this.tools(),
        ),
      ),
    );
  }
}
