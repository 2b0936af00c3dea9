// The rules and the short reference, over whatever screen is showing.

import { ask, attempt } from "./api.js";
import { withChips } from "./cards.js";
import { button, h } from "./dom.js";

/** @param {[string, string][]} lines @param {Pack} pack */
function terms(lines, pack) {
  return h(
    "dl",
    {},
    lines.map(([term, text]) => [h("dt", {}, term), h("dd", {}, withChips(text, pack))]),
  );
}

/** @param {string} title @param {Choice} choice @param {Pack} pack @param {boolean} isBrief */
async function open(title, choice, pack, isBrief) {
  /** @type {RulesPage} */
  const page = await ask("rules", choice);
  if (document.querySelector("dialog")) return; // it was asked for twice
  const text = h("div", { class: "prose" });
  text.innerHTML = page.html; // the server has escaped all that the author wrote
  for (const code of text.querySelectorAll("code")) {
    const words = code.textContent ?? "";
    if (words.split(" ").every((word) => pack.names.includes(word))) {
      code.replaceWith(...withChips(words, pack));
    }
  }
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { "aria-label": `The rules of ${title}`, onclose: () => dialog.remove() },
    h(
      "header",
      {},
      h("h2", {}, title),
      button("Close", () => dialog.close()),
    ),
    page.house_rules.length > 0 && [
      h("h3", {}, "House rules at this table"),
      terms(page.house_rules, pack),
    ],
    isBrief && page.reference.length > 0 ? terms(page.reference, pack) : text,
  );
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  document.body.append(dialog);
  dialog.showModal();
}

/** @param {string} title @param {() => Choice} choice @param {Pack} pack */
export function rulesButtons(title, choice, pack) {
  return [
    button("Reference", () => attempt(() => open(title, choice(), pack, true))),
    button("Rules", () => attempt(() => open(title, choice(), pack, false))),
  ];
}

/** The strip at the top of a table. @param {Sitting} table @param {string} doing */
export function header({ title, choice, pack }, doing) {
  document.title = `${title}: ${doing}`;
  return h(
    "header",
    { class: "top" },
    h("a", { href: "#/", class: "home", "data-key": "home" }, "‹ Games"),
    h("h1", {}, title, h("small", {}, doing)),
    h(
      "nav",
      { "aria-label": "Help" },
      rulesButtons(title, () => choice, pack),
    ),
  );
}
