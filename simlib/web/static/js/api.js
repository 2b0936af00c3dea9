// Talking to the server, and telling the player when that fails or has to wait.

import { button, h, part, pause } from "./dom.js";

export class Refusal extends Error {
  /** @param {string} reason @param {number} status */
  constructor(reason, status) {
    super(reason);
    this.status = status;
  }
}

/** The table has changed or gone since the page was shown it. */
export class Behind extends Refusal {}

const SLOW = 2500; // milliseconds, after which a wait is announced
const SILENT = "simlib is not answering. Your table is saved: run simlib play again to go on.";

let visit = new AbortController();
/** What each request that is kept waiting has to say. @type {Map<object, string>} */
const waits = new Map();

/** Give up whatever the last screen was waiting for. */
export function leave() {
  visit.abort();
  visit = new AbortController();
  waits.clear();
  showWait();
  part("trouble").replaceChildren();
}

/** A pause that ends the caller if the player has gone elsewhere. @param {number} milliseconds */
export async function linger(milliseconds) {
  const { signal } = visit;
  await pause(milliseconds);
  signal.throwIfAborted();
}

function showWait() {
  const [text = ""] = waits.values();
  const notice = part("waiting");
  if (notice.textContent !== text) {
    notice.replaceChildren(...(text ? [h("span", { class: "spinner" }), text] : []));
  }
}

/** The server's reply, or null if it has stopped. @param {string} path @param {RequestInit} request */
async function send(path, request) {
  try {
    const response = await fetch(`api/${path}`, request);
    if (response.status < 500 && response.headers.get("content-type") === "application/json") {
      return { status: response.status, answer: await response.json() };
    }
    // A server that is stopping fails the requests in hand, and then this fails too.
    await fetch("index.html", { cache: "no-store" });
    const error = "something went wrong: see the terminal that runs simlib";
    return { status: response.status, answer: { error } };
  } catch {
    return null;
  }
}

/** @param {string} path @param {object} order @returns {Promise<any>} */
export async function ask(path, order = {}) {
  const { signal } = visit;
  const body = order instanceof ArrayBuffer ? order : JSON.stringify(order);
  const request = { method: "POST", body, signal, headers: { "x-simlib": "1" } };
  const say = (/** @type {string} */ text) => {
    waits.set(request, text);
    showWait();
  };
  const timer = setTimeout(() => waits.has(request) || say("simlib is working on it…"), SLOW);
  try {
    for (;;) {
      const reply = await send(path, request);
      signal.throwIfAborted();
      if (!reply) {
        say(SILENT);
      } else if (reply.status === 202) {
        say(`Compiling ${reply.answer.compiling}. This happens only the first time.`);
      } else if (reply.status === 200) {
        return reply.answer;
      } else {
        const isBehind = path.startsWith("tables/") && [404, 409].includes(reply.status);
        throw new (isBehind ? Behind : Refusal)(reply.answer.error, reply.status);
      }
      await linger(reply ? 200 : 1000);
    }
  } finally {
    clearTimeout(timer);
    waits.delete(request);
    showWait();
  }
}

/** @param {string} text */
export function complain(text) {
  const notice = part("trouble");
  const sentence = `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
  notice.replaceChildren(
    h("span", {}, sentence),
    button("OK", () => notice.replaceChildren()),
  );
}

let busy = 0;

/** @param {number} change */
function countBusy(change) {
  busy += change;
  document.body.toggleAttribute("data-busy", busy > 0);
}

/**
 * Run what the player asked for. A table that has moved on elsewhere is read again.
 * @param {() => unknown} deed
 */
export async function attempt(deed) {
  part("trouble").replaceChildren();
  countBusy(1);
  try {
    await deed();
  } catch (error) {
    if (error instanceof Behind) {
      dispatchEvent(new CustomEvent("behind", { detail: error }));
    } else if (error instanceof Refusal) {
      complain(error.message);
    } else if (!(error instanceof DOMException && error.name === "AbortError")) {
      throw error;
    }
  } finally {
    countBusy(-1);
  }
}

/**
 * For a deed that leads to another screen: asking again does nothing, unless it has failed.
 * @param {() => Promise<unknown>} deed
 */
export function once(deed) {
  let isBegun = false;
  return async () => {
    if (isBegun) return;
    isBegun = true;
    try {
      await deed();
    } catch (error) {
      isBegun = false;
      throw error;
    }
  };
}

/** Gives a function that runs deeds one after another, so that a quick click is never lost. */
export function inTurn() {
  let last = Promise.resolve();
  /** @param {() => unknown} deed */
  return (deed) => {
    const { signal } = visit;
    const run = () => (signal.aborted ? undefined : attempt(deed));
    last = last.then(run, run);
    return last;
  };
}

/**
 * Run a slow deed beside the others. One of them may change the table meanwhile, which is no news
 * to the player. So being behind counts only if, after them, the screen is up and `isUnchanged`.
 * @param {ReturnType<typeof inTurn>} run @param {() => unknown} deed
 * @param {() => boolean} isUnchanged
 */
export function outOfTurn(run, deed, isUnchanged = () => true) {
  return attempt(async () => {
    try {
      await deed();
    } catch (error) {
      if (!(error instanceof Behind)) throw error;
      await run(() => isUnchanged() && Promise.reject(error));
    }
  });
}

/** @param {string} key @param {number} [hand] */
export async function saveRecord(key, hand) {
  const { text, name } = await ask(`tables/${key}/record`, { hand });
  const href = URL.createObjectURL(new Blob([text], { type: "application/toml" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10000);
}
