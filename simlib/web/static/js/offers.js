// At a real table: the moves that each seat may have made, to click the one that it did.

import { arrows, button, capital, h, select } from "./dom.js";
import { packPicker } from "./pack.js";
import { moveButton } from "./picking.js";
import { otherMoves } from "./scene.js";

/** @typedef {(seat: number, move: string) => unknown} Add */

/** @param {OfferedMove} move @param {Pack} pack @param {() => unknown} onclick */
function offerButton(move, pack, onclick) {
  if (!move.signal) return moveButton(move, pack, onclick);
  const about = { class: "move", "data-move": move.name, "data-next": true };
  return button(`${capital(move.verb)} face down, and signal ${move.signal}`, onclick, about);
}

/** @param {RealTable} state @param {Offer} offer */
function promptFor({ seat, offers, scene, names }, offer) {
  if (offer.seat !== seat) return `What did ${names[offer.seat]} do?`;
  if (offers.length > 1) return "Or if the turn has come to you, make your move.";
  return `Your move. ${scene?.prompt ?? ""}`;
}

/**
 * The pack is laid out, unless there is an `open` to do that.
 * @param {RealTable} state @param {Offer} offer @param {Add} add @param {(() => void) | null} open
 */
export function offerBar(state, offer, add, open) {
  const { pack, scene } = state;
  const { seat, moves } = offer;
  const isOwn = seat === state.seat;
  const cards = isOwn ? [] : moves.filter((one) => one.card && !one.signal);
  const loose =
    isOwn && scene
      ? /** @type {OfferedMove[]} */ (otherMoves(scene, moves))
      : moves.filter((one) => one.is_likely && !cards.includes(one));
  const verbs = [...new Set(cards.map((one) => one.verb))].join(" or ");
  const moveOf = (/** @type {string} */ card) =>
    cards.find((one) => one.card === card && one.is_likely) ??
    cards.find((one) => one.card === card);
  const isLikely = (/** @type {string} */ card) => Boolean(moveOf(card)?.is_likely);
  const choose = (/** @type {string} */ card) => add(seat, moveOf(card)?.name ?? card);
  const about = { role: "group", "aria-label": `${state.names[seat]}'s move`, "data-seat": seat };
  return h(
    "div",
    { class: "offer", ...about },
    h("p", { class: "prompt" }, promptFor(state, offer)),
    h(
      "div",
      { class: "buttons", onkeydown: arrows },
      loose.map((one) => offerButton(one, pack, () => add(seat, one.name))),
      verbs && open && button(`${capital(verbs)} a card…`, open, { "data-key": `pack of ${seat}` }),
    ),
    verbs &&
      !open && [
        h("p", { class: "note" }, `${capital(verbs)}:`),
        packPicker(state.cards, pack, choose, { isLikely }),
      ],
  );
}

/**
 * For whatever no deal has been found for. It is taken if a longer search finds one.
 * @param {RealTable} state @param {Add} add @param {() => unknown} end
 */
export function somethingElse(state, add, end) {
  const { names, offers, pack } = state;
  const unlikely = offers.flatMap(({ seat, moves }) =>
    moves
      .filter((one) => !one.is_likely && !one.card)
      .map((one) => moveButton(one, pack, () => add(seat, one.name))),
  );
  let mover = offers[0]?.seat ?? state.seat;
  /** @type {[string, string][]} */
  const seats = names.map((name, seat) => [`${seat}`, name]);
  const text = h("input", { type: "text", required: true, maxlength: 100 });
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    add(mover, text.value);
  };
  return h(
    "details",
    { class: "something-else" },
    h("summary", {}, "Something else happened"),
    h("div", { class: "buttons" }, unlikely, !state.may_be_over && button("The hand ended", end)),
    h(
      "form",
      { onsubmit },
      select("Who", seats, `${mover}`, (seat) => {
        mover = Number(seat);
      }),
      h("label", { class: "field" }, h("span", {}, "Move, in words"), text),
      h("button", { "data-key": "Enter" }, "Enter"),
    ),
  );
}
