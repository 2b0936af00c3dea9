// Building the page. Text is only ever added as text.

const SVG = "http://www.w3.org/2000/svg";

/**
 * @template {Element} E
 * @param {E} element @param {Record<string, unknown>} attributes @param {Child[]} children
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    } else if (name.startsWith("--") && element instanceof HTMLElement) {
      element.style.setProperty(name, String(value));
    } else if (value !== false && value !== null && value !== undefined) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  element.append(...nodes(children));
  return element;
}

/** @param {Child[]} children @returns {(Node | string)[]} */
function nodes(children) {
  return children.flatMap((one) => (Array.isArray(one) ? nodes(one) : one ? [one] : []));
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag @param {Record<string, unknown>} attributes @param {...Child} children
 */
export function h(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Record<string, unknown>} attributes @param {...Child} children */
export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS(SVG, tag), attributes, children);
}

/** @param {string} label @param {() => unknown} onclick @param {Record<string, unknown>} more */
export function button(label, onclick, more = {}) {
  return h("button", { type: "button", "data-key": label, onclick, ...more }, label);
}

/** @param {string} label @param {boolean} checked @param {(on: boolean) => unknown} change */
export function toggle(label, checked, change) {
  const box = h("input", { type: "checkbox", checked, "data-key": label });
  box.addEventListener("change", () => change(box.checked));
  return h("label", { class: "toggle" }, box, label);
}

/**
 * @param {string} label @param {[string, string][]} choices @param {string} chosen
 * @param {(value: string) => unknown} change
 */
export function select(label, choices, chosen, change) {
  const options = choices.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  const list = h("select", { "data-key": label }, options);
  list.addEventListener("change", () => change(list.value));
  return h("label", { class: "field" }, h("span", {}, label), list);
}

/** @param {string} id */
export function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

let usesKeys = false;
addEventListener("keydown", () => {
  usesKeys = true;
});
addEventListener("pointerdown", () => {
  usesKeys = false;
});

// A double click is one click. By the second the page has changed, and it could land on anything.
addEventListener(
  "click",
  (event) => {
    const target = /** @type {Element} */ (event.target);
    const isControl = target.closest("button, a") || target.matches("dialog");
    if (event.detail > 1 && isControl && !target.closest("[data-repeats]")) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  { capture: true },
);

/**
 * On a table too tall for the window, the player's hand stays in sight above the bar. If the two
 * would leave little room for the rest, the bar stays under the table instead.
 */
function keepHandInSight() {
  const bar = document.querySelector(".bar:not(.tall)");
  const stage = bar?.parentElement;
  if (!bar || !stage) return;
  const own = document.querySelector(".felt .own:has(.hand)");
  const covered = bar.clientHeight + (own?.clientHeight ?? 0);
  const isTooTall = stage.getBoundingClientRect().bottom + scrollY > innerHeight + 1;
  const hasRoom = bar.clientHeight < 0.3 * innerHeight && covered < 0.65 * innerHeight;
  stage.classList.toggle("crowded", isTooTall && hasRoom && own !== null);
  stage.classList.toggle("cramped", isTooTall && !hasRoom);
  stage.style.setProperty("--bar", `${bar.clientHeight}px`);
  stage.style.setProperty("--covered", `${covered}px`);
}
addEventListener("resize", keepHandInSight);

/**
 * Replace the page. The focus stays with the same control, or else goes to the next thing to do.
 * @param {...Child} children
 */
export function show(...children) {
  const key = document.activeElement?.getAttribute("data-key");
  const page = part("page");
  const wasInside =
    page.contains(document.activeElement) || document.activeElement === document.body;
  page.replaceChildren(...nodes(children));
  keepHandInSight();
  const same = key && page.querySelector(`[data-key="${CSS.escape(key)}"]:not(:disabled)`);
  const next = page.querySelector("[data-urgent]") || same || page.querySelector("[data-next]");
  if (wasInside && (usesKeys || same) && next instanceof HTMLElement) {
    next.focus({ preventScroll: !usesKeys });
  }
  for (const list of page.querySelectorAll(".scrolls")) list.scrollTop = list.scrollHeight;
}

/** Tell a screen reader. @param {string} text */
export function speak(text) {
  const spoken = part("spoken");
  spoken.append(h("p", {}, text));
  while (spoken.children.length > 12) spoken.firstChild?.remove();
}

/** The arrow keys move among the buttons inside an element. @param {KeyboardEvent} event */
export function arrows(event) {
  const way = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
  const holder = /** @type {HTMLElement} */ (event.currentTarget);
  const all = [...holder.querySelectorAll("button")].filter((one) => !one.disabled);
  const at = all.indexOf(/** @type {HTMLButtonElement} */ (document.activeElement));
  if (way && at >= 0) {
    event.preventDefault();
    all.at((at + way) % all.length)?.focus();
  }
}

/** @param {string} text */
export function capital(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {number} milliseconds */
export function pause(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}
