// The player's preferences, kept by the browser.

/** @type {[string, string][]} The milliseconds between two moves of the bots. */
export const PACES = [
  ["1400", "Slow"],
  ["650", "Normal"],
  ["200", "Fast"],
  ["0", "Instant"],
];
const USUAL = { pace: "650", warn: "" };

/** @param {keyof typeof USUAL} name */
export function setting(name) {
  return localStorage.getItem(name) ?? USUAL[name];
}

/** @param {keyof typeof USUAL} name @param {string} value */
export function set(name, value) {
  localStorage.setItem(name, value);
}
