// The first screen: choosing a game and its table, or going back to one.

import { ask, attempt, complain, once } from "./api.js";
import { cardArt } from "./cards.js";
import { button, capital, h, select, show, toggle } from "./dom.js";
import { rulesButtons } from "./rules.js";

const LARGEST_RECORD = 100000;
const FAIRER = "Use fairer house rules";
const ORDINALS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth"];
const LATEST = 5; // saved tables, before the rest are asked for

/** @param {Game} game @param {number} seat @param {number} players */
function seatWords(game, seat, players) {
  if (!game.has_dealer) return `${ORDINALS[seat]} to play`;
  if (seat === players - 1) return "The dealer";
  return seat === 0 ? "On the dealer's left" : `${seat + 1} to the dealer's left`;
}

export class LobbyScreen {
  /** @param {Lobby} lobby */
  constructor(lobby) {
    this.lobby = lobby;
    const { games, first } = lobby;
    const name = first?.game ?? lobby.tables[0]?.game;
    this.game = games.find((one) => one.name === name) ?? games[0];
    this.players = first?.players ?? this.game.usual_players;
    /** @type {Record<string, string>} */
    this.rules = Object.fromEntries(
      Object.entries(first?.rules ?? {}).map(([k, v]) => [k, `${v}`]),
    );
    this.opponent = this.game.usual_opponent;
    this.kind = "hand";
    this.seat = "";
    /** @type {Record<string, number[]>} */
    this.scores = {};
    this.showsRules = Object.keys(this.rules).length > 0;
    this.showsAll = false;
    this.startOnce = once(() => this.start());
    document.title = "simlib";
    this.draw();
  }

  get choice() {
    return { game: this.game.name, players: this.players, rules: this.rules };
  }

  get usesSuggestion() {
    const suggested = Object.entries(this.game.suggestion?.rules ?? {});
    return suggested.every(([name, value]) => this.rules[name] === value);
  }

  /** @param {Partial<LobbyScreen>} changes */
  change(changes) {
    Object.assign(this, changes);
    this.draw();
  }

  async start() {
    const isReal = this.kind === "real";
    const { key } = await ask("tables", {
      ...this.choice,
      kind: isReal ? "real" : "bots",
      is_match: this.kind === "match",
      opponent: this.opponent,
      seat: this.seat || isReal ? Number(this.seat) : null,
      scores: isReal ? this.scores : {},
    });
    location.hash = `#/table/${key}`;
  }

  /** @param {Game} game */
  tile(game) {
    const choose = () => {
      const { usual_players: players, usual_opponent: opponent } = game;
      this.change({ game, players, opponent, rules: {}, seat: "", scores: {} });
      document.querySelector(".setup")?.scrollIntoView({ block: "nearest", behavior: "smooth" });
    };
    const about = {
      "aria-pressed": `${game === this.game}`,
      "data-key": game.name,
      "data-game": game.name,
    };
    return h(
      "button",
      { type: "button", class: "tile", ...about, onclick: choose },
      h(
        "span",
        { class: "cards fan", "--count": 3 },
        game.sample.map((card) => h("span", { class: "card" }, cardArt(card, game.pack))),
      ),
      h("span", {}, h("b", {}, game.title), h("span", { class: "note" }, game.summary)),
    );
  }

  /** @param {GameOption} option */
  optionField({ name, doc, usual, choices, low, high }) {
    const label = capital(name.replaceAll("_", " "));
    const value = this.rules[name] ?? usual;
    const keep = (/** @type {string} */ chosen) => {
      if (chosen === usual || chosen === "") delete this.rules[name];
      else this.rules[name] = chosen;
      // Not by drawing again, which would take the caret from a number being typed.
      const fairer = document.querySelector(`[data-key="${FAIRER}"]`);
      if (fairer instanceof HTMLInputElement) fairer.checked = this.usesSuggestion;
    };
    const box = h("input", { type: "number", min: low, max: high, value, "data-key": name });
    box.addEventListener("input", () => keep(box.value));
    /** @type {[string, string][]} */
    const listed = choices.map((one) => [
      one,
      { true: "yes", false: "no" }[one] ?? one.replaceAll("_", " "),
    ]);
    return h(
      "li",
      {},
      choices.length
        ? select(label, listed, value, keep)
        : h("label", { class: "field" }, h("span", {}, label), box),
      h("p", { class: "note" }, doc.replaceAll("`", "")),
    );
  }

  /** @param {string} key */
  scoreFields(key) {
    const isCount = key === "hands_played";
    const boxes = Array.from({ length: isCount ? 1 : this.players }, (_, seat) => {
      const about = { value: this.scores[key]?.[seat], "data-key": `${key} ${seat}` };
      const box = h("input", { type: "number", ...about });
      box.addEventListener("input", () => {
        if (boxes.every((one) => one.value === "")) delete this.scores[key];
        else this.scores[key] = boxes.map((one) => Number(one.value));
      });
      return box;
    });
    if (isCount) return h("label", { class: "field" }, h("span", {}, "Hands played so far"), boxes);
    const fields = boxes.map((box, seat) =>
      h("label", { class: "field" }, h("span", {}, seatWords(this.game, seat, this.players)), box),
    );
    return h(
      "fieldset",
      {},
      h("legend", {}, `${capital(key)} so far, to be advised for the match`),
      fields,
    );
  }

  suggestion() {
    const { suggestion } = this.game;
    if (!suggestion) return null;
    const names = Object.keys(suggestion.rules);
    const use = (/** @type {boolean} */ on) => {
      for (const name of names) delete this.rules[name];
      this.change({ rules: { ...this.rules, ...(on ? suggestion.rules : {}) } });
    };
    return h(
      "div",
      {},
      toggle(FAIRER, this.usesSuggestion, use),
      h("p", { class: "note" }, suggestion.reason),
    );
  }

  setupPanel() {
    const { game, players, kind } = this;
    /** @type {[string, string][]} */
    const seats = Array.from({ length: players }, (_, seat) => [
      `${seat}`,
      seatWords(game, seat, players),
    ]);
    /** @type {[string, string][]} */
    const kinds = [
      ["hand", "One hand against bots"],
      ["match", "A match against bots"],
      ["real", "Advice at a real table"],
    ];
    /** @type {[string, string][]} */
    const counts = game.players.map((count) => [`${count}`, `${count}`]);
    const rules = h(
      "details",
      { open: this.showsRules, ontoggle: () => Object.assign(this, { showsRules: rules.open }) },
      h("summary", {}, "House rules"),
      h(
        "ul",
        { class: "options" },
        game.options.map((option) => this.optionField(option)),
      ),
    );
    return h(
      "section",
      { class: "panel setup", "aria-label": "The table" },
      h("h2", {}, game.title),
      select("Play", kinds, kind, (chosen) => this.change({ kind: chosen })),
      counts.length > 1 &&
        select("Players", counts, `${players}`, (n) =>
          this.change({ players: Number(n), seat: "", scores: {} }),
        ),
      kind !== "real" &&
        select("Opponents", game.opponents, this.opponent, (opponent) => this.change({ opponent })),
      select("Your seat", kind === "real" ? seats : [["", "Any"], ...seats], this.seat, (seat) =>
        this.change({ seat }),
      ),
      kind === "real" && game.scores.map((key) => this.scoreFields(key)),
      this.suggestion(),
      rules,
      h(
        "div",
        { class: "buttons" },
        button(kind === "real" ? "Begin" : "Deal", () => attempt(this.startOnce), {
          class: "primary",
        }),
        rulesButtons(game.title, () => this.choice, game.pack),
      ),
    );
  }

  /** @param {SavedTable} table */
  savedRow(table) {
    const { key, kind, is_match, summary, time } = table;
    const title = this.lobby.games.find((one) => one.name === table.game)?.title;
    const what = { bots: is_match ? "match" : "hand", real: "real table", record: "record" }[kind];
    const when = new Date(1000 * time).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    const remove = async () => {
      if (!confirm(`Delete this ${title} ${what}?`)) return;
      await ask(`tables/${key}/delete`, { version: table.version });
      this.change({
        lobby: { ...this.lobby, tables: this.lobby.tables.filter((one) => one !== table) },
      });
    };
    const about = h("span", { class: "note" }, [summary, when].filter(Boolean).join(" · "));
    return h(
      "li",
      {},
      h("a", { href: `#/table/${key}` }, h("b", {}, `${title}: ${what}`), about),
      button("Delete", () => attempt(remove), {
        "aria-label": `Delete the ${title} ${what} of ${when}`,
      }),
    );
  }

  savedPanel() {
    const { tables } = this.lobby;
    const file = h("input", { type: "file", accept: ".toml,.txt" });
    const open = async () => {
      const [chosen] = file.files ?? [];
      file.value = "";
      if (!chosen) return;
      if (chosen.size > LARGEST_RECORD)
        return complain("that file is too large to be a hand's record");
      location.hash = `#/table/${(await ask("records", await chosen.arrayBuffer())).key}`;
    };
    file.addEventListener("change", () => attempt(open));
    const shown = this.showsAll ? tables : tables.slice(0, LATEST);
    return h(
      "section",
      { class: "panel", "aria-label": "Your tables" },
      h("h2", {}, "Your tables"),
      !tables.length &&
        h("p", { class: "note" }, "Each is saved as you play, and will be listed here."),
      h(
        "ul",
        { class: "saved" },
        shown.map((table) => this.savedRow(table)),
      ),
      shown.length < tables.length &&
        button(`Show all ${tables.length}`, () => this.change({ showsAll: true })),
      h("label", { class: "field" }, h("span", {}, "Review a saved hand"), file),
    );
  }

  draw() {
    show(
      h(
        "header",
        { class: "top" },
        h("h1", {}, "simlib", h("small", {}, "Learn a card game, with a coach")),
      ),
      h(
        "main",
        { class: "lobby" },
        h(
          "section",
          { class: "tiles", "aria-label": "The games" },
          this.lobby.games.map((game) => this.tile(game)),
        ),
        h("aside", {}, this.setupPanel(), this.savedPanel()),
      ),
    );
  }
}
