// The address says which screen is showing, so that a reload comes back to it.

import { ask, attempt, leave } from "./api.js";
import { h, show } from "./dom.js";
import { LobbyScreen } from "./lobby.js";
import { PlayScreen } from "./play.js";
import { RealScreen } from "./real.js";
import { ReviewScreen } from "./review.js";

async function open() {
  const [, screen, key, hand] = location.hash.match(/^#\/(table|review)\/(\w+)\/?(\d*)$/) ?? [];
  if (!screen) return new LobbyScreen(await ask("lobby"));
  show(
    h("header", { class: "top" }, h("a", { href: "#/", class: "home" }, "‹ Games")),
    h("main", { class: "table" }, h("div", { class: "stage" }, h("div", { class: "felt" }))),
  );
  const state = screen === "table" && (await ask(`tables/${key}/state`));
  if (state.kind === "bots") return new PlayScreen(key, state);
  if (state.kind === "real") return new RealScreen(key, state);
  const review = await ask(`tables/${key}/review`, { hand: Number(hand) });
  return new ReviewScreen(key, Number(hand), review);
}

function route() {
  leave();
  document.querySelector("dialog")?.close();
  scrollTo(0, 0);
  attempt(open);
}

addEventListener("hashchange", route);
route();
