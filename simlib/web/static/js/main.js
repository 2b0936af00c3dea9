// The address says which screen is showing, so that a reload comes back to it.

import { ask, attempt, complain, leave } from "./api.js";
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

/** @param {string} [news] What to tell the player once the screen is up. */
function route(news) {
  leave();
  document.querySelector("dialog")?.close();
  scrollTo(0, 0);
  attempt(async () => {
    await open();
    if (news) complain(news);
  });
}

/** Show the table as it now is, or the first screen if it is gone. @param {Event} event */
function catchUp(event) {
  const { status, message } = /** @type {CustomEvent} */ (event).detail;
  if (status === 404) {
    history.replaceState(null, "", "#/");
    route(message);
  } else {
    route(`${message}, so that was not done. The page is now up to date`);
  }
}

addEventListener("hashchange", () => route());
addEventListener("behind", catchUp);
route();
