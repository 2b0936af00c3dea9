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

let visit = new AbortController();

/** Give up whatever the last screen was waiting for. */
export function leave() {
  visit.abort();
  visit = new AbortController();
  part("waiting").replaceChildren();
  part("trouble").replaceChildren();
}

/** A pause that ends the caller if the player has gone elsewhere. @param {number} milliseconds */
export async function linger(milliseconds) {
  const { signal } = visit;
  await pause(milliseconds);
  signal.throwIfAborted();
}

/** @param {string} text */
function waitFor(text) {
  const notice = part("waiting");
  if (notice.textContent !== text) {
    notice.replaceChildren(...(text ? [h("span", { class: "spinner" }), text] : []));
  }
}

/** @param {string} path @param {object} order @returns {Promise<any>} */
export async function ask(path, order = {}) {
  const { signal } = visit;
  const body = order instanceof ArrayBuffer ? order : JSON.stringify(order);
  const request = { method: "POST", body, signal, headers: { "x-simlib": "1" } };
  for (;;) {
    const response = await fetch(`api/${path}`, request).catch(() => null);
    const answer = await response?.json().catch(() => null);
    signal.throwIfAborted();
    if (!response) {
      waitFor("simlib is not answering. Your table is saved: run simlib play again to go on.");
    } else if (response.status === 202) {
      waitFor(`Compiling ${answer.compiling}. This happens only the first time.`);
    } else {
      waitFor("");
      if (response.ok) return answer;
      const reason = answer?.error ?? "something went wrong: see the terminal that runs simlib";
      const isBehind = path.startsWith("tables/") && [404, 409].includes(response.status);
      throw new (isBehind ? Behind : Refusal)(reason, response.status);
    }
    await linger(response ? 200 : 1000);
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
