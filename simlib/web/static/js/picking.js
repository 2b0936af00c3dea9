// Picking a move. A lone move is made at once, and a compound one when it is confirmed.

import { ask } from "./api.js";
import { withChips } from "./cards.js";
import { arrows, button, capital, h } from "./dom.js";
import { drawScene, otherMoves } from "./scene.js";

/** @param {Move} move @param {Pack} pack @param {() => unknown} onclick */
export function moveButton(move, pack, onclick) {
  const about = { "data-key": move.name, "data-move": move.name, "data-next": true };
  const label = withChips(capital(move.name), pack);
  return h("button", { type: "button", class: "move", ...about, onclick }, label);
}

export class Picker {
  /**
   * @param {string} key @param {Moment} moment @param {Draft} start
   * @param {{run: (deed: () => unknown) => unknown, redraw: () => void, make: (steps: string[]) => unknown}} owner
   */
  constructor(key, moment, start, owner) {
    this.path = `tables/${key}/pick`;
    this.moment = moment;
    this.start = start;
    this.owner = owner;
    /** What each click led to. @type {{steps: string[], draft: Draft}[]} */
    this.clicks = [];
    this.isMade = false;
  }

  get draft() {
    return this.clicks.at(-1)?.draft ?? this.start;
  }

  /** @param {string[]} steps */
  async add(steps) {
    /** @type {Draft} */
    const draft = await ask(this.path, { ...this.moment, steps: [...this.draft.steps, ...steps] });
    this.clicks.push({ steps, draft });
  }

  /** Lay a whole move out, to be confirmed. @param {string[]} steps */
  async suggest(steps) {
    this.clicks = [];
    await this.add(steps);
    this.owner.redraw();
  }

  /** @param {string} name */
  async pick(name) {
    if (this.isMade || !this.draft.moves.some((one) => one.name === name)) return;
    await this.add([name]);
    if (this.draft.is_complete && this.draft.steps.length === 1) await this.confirm();
    else this.owner.redraw();
  }

  /** Later picks are kept as far as they still can be. @param {string} name */
  async unpick(name) {
    const steps = this.draft.steps.filter((one) => one !== name);
    this.clicks = [];
    for (const step of steps) {
      if (this.draft.moves.some((one) => one.name === step)) await this.add([step]);
    }
    if (this.draft.steps.includes(name)) this.clicks = [];
    this.owner.redraw();
  }

  async confirm() {
    if (this.isMade || !this.draft.is_complete) return;
    this.isMade = true;
    try {
      await this.owner.make(this.draft.steps);
    } catch (error) {
      this.reset();
      throw error;
    }
  }

  reset() {
    this.clicks = [];
    this.isMade = false;
    this.owner.redraw();
  }

  /** @param {Pack} pack */
  table(pack) {
    const { run } = this.owner;
    const { scene, moves, raised } = this.draft;
    return drawScene(scene, pack, {
      moves,
      raised,
      pick: (name) => run(() => this.pick(name)),
      unpick: (name) => run(() => this.isMade || this.unpick(name)),
    });
  }

  /** What to do next, under the table. @param {Pack} pack */
  bar(pack) {
    const { run, redraw } = this.owner;
    const { scene, moves, text, is_complete } = this.draft;
    const back = () => this.clicks.pop() && redraw();
    const confirm = { class: "primary", "data-urgent": true };
    return [
      !is_complete && h("p", { class: "prompt" }, scene.prompt),
      text && h("p", { class: "so-far" }, "Your move: ", withChips(text, pack)),
      h(
        "div",
        { class: "buttons", onkeydown: arrows },
        otherMoves(scene, moves).map((one) =>
          moveButton(one, pack, () => run(() => this.pick(one.name))),
        ),
        is_complete && button("Confirm", () => run(() => this.confirm()), confirm),
        text && button("Back", () => run(back)),
      ),
    ];
  }
}
