// The table, drawn from a scene. It knows no game.

import { pegBoard } from "./board.js";
import { cardArt, spoken, withChips, withWords } from "./cards.js";
import { arrows, capital, h } from "./dom.js";

/** @typedef {{pack: Pack, controls?: Controls, drawn: Set<string>}} Painter */

/** @param {Card} card @param {Painter} painter @param {boolean} isChoice */
function drawCard({ name, tag, is_spent }, { pack, controls, drawn }, isChoice) {
  const isFirst = name !== null && !drawn.has(name) && !is_spent;
  const raised = isFirst && controls?.raised.find((one) => one.card === name);
  const move = isFirst && controls?.moves.find((one) => one.card === name);
  const isBarred = isChoice && !move && !raised && !is_spent;
  const marks = { spent: is_spent, legal: move, raised, barred: isBarred };
  const classes = Object.entries(marks).flatMap(([mark, on]) => (on ? [mark] : []));
  const about = { class: ["card", ...classes].join(" "), "data-tag": tag || null };
  const inside = [cardArt(name, pack), tag && h("span", { class: "tag" }, tag)];
  const chosen = raised || move;
  if (!chosen || !controls || name === null) {
    const label = [spoken(name, pack), tag, is_spent && "out of play"].filter(Boolean).join(", ");
    return h("span", { ...about, role: "img", "aria-label": label }, inside);
  }
  drawn.add(name);
  const control = {
    type: "button",
    "aria-label": withWords(chosen.name, pack),
    "aria-pressed": raised ? "true" : null,
    "data-key": name,
    "data-move": move ? move.name : null,
    "data-next": Boolean(move),
    onclick: () => (raised ? controls.unpick(chosen.name) : controls.pick(chosen.name)),
  };
  return h("button", { ...about, ...control }, inside);
}

/**
 * Where there is a choice among cards, those that cannot be picked are dimmed.
 * @param {Card[]} cards @param {string} shape @param {Painter} painter
 */
function drawCards(cards, shape, painter, isOffered = false) {
  const moves = painter.controls?.moves ?? [];
  const isFree = (/** @type {Card} */ { name, is_spent }) =>
    name !== null &&
    !is_spent &&
    !painter.drawn.has(name) &&
    moves.some((one) => one.card === name);
  const isChoice = moves.length > 0 && (isOffered || cards.some(isFree));
  return h(
    "span",
    { class: `cards ${shape}`, "--count": cards.length },
    cards.map((card) => drawCard(card, painter, isChoice)),
    !cards.length && h("span", { class: "card gap" }),
  );
}

/** @param {Zone} zone @param {Painter} painter */
function drawZone({ label, shape, cards, note, moves, offers_cards }, painter) {
  const { controls, pack } = painter;
  const move = controls?.moves.find((one) => moves.includes(one.name));
  const raised = controls?.raised.find((one) => moves.includes(one.name));
  const caption = h("span", { class: "caption" }, h("b", {}, label), note && h("span", {}, note));
  const chosen = move ?? raised;
  if (!chosen || !controls) {
    const about = { class: `zone is-${shape}`, role: "group", "aria-label": label };
    return h("div", about, drawCards(cards, shape, painter, offers_cards), caption);
  }
  const shown = cards.map((card) => spoken(card.name, pack)).reverse();
  const control = {
    type: "button",
    class: `zone is-${shape} ${move ? "legal" : "raised"}`,
    "aria-label": `${capital(chosen.name)}: ${shown.join(", ") || "empty"}; ${note}`,
    "data-key": label,
    "data-move": move?.name,
    "data-next": Boolean(move),
    onclick: () => (move ? controls.pick(move.name) : controls.unpick(chosen.name)),
  };
  return h("button", control, drawCards(cards, shape, { pack, drawn: new Set() }), caption);
}

/** @param {Seat} seat @param {boolean} isOwn */
function namePlate({ name, score, badges, is_to_move }, isOwn) {
  return h(
    "p",
    { class: `plate${is_to_move ? " to-move" : ""}` },
    h("b", {}, isOwn ? `${name} (you)` : name),
    is_to_move && h("span", { class: "unseen" }, "to move"),
    score && h("span", { class: "score" }, score),
    badges.map((badge) => h("span", { class: "badge" }, badge)),
  );
}

/** @param {Seat} seat @param {Painter} painter */
function drawOther(seat, painter) {
  const backs = seat.hand.filter((card) => card.name === null);
  const faces = seat.hand.filter((card) => card.name !== null);
  const unseen = { role: "img", "aria-label": `${backs.length} face-down cards` };
  return h(
    "section",
    { class: "seat", "aria-label": seat.name },
    namePlate(seat, false),
    h(
      "div",
      { class: "holding" },
      backs.length > 0 && h("span", unseen, drawCards(backs, "fan backs", painter)),
      faces.length > 0 && drawCards(faces, "fan", painter),
      seat.zones.map((zone) => drawZone(zone, painter)),
    ),
  );
}

/** The moves that are not made by clicking on the table. @param {Scene} scene @param {Move[]} moves */
export function otherMoves(scene, moves) {
  const zones = [...scene.rows.flat(), ...scene.seats.flatMap((seat) => seat.zones)];
  const cards = [...zones.flatMap((zone) => zone.cards), ...scene.seats.flatMap((one) => one.hand)];
  const shown = new Set(cards.filter((card) => !card.is_spent).map((card) => card.name));
  const places = zones.flatMap((zone) => zone.moves);
  return moves.filter((one) => (one.card ? !shown.has(one.card) : !places.includes(one.name)));
}

/** @param {Scene} scene @param {Pack} pack @param {Controls} [controls] */
export function drawScene(scene, pack, controls) {
  const painter = { pack, controls, drawn: new Set() };
  const [own, ...others] = [
    ...scene.seats.slice(scene.viewer),
    ...scene.seats.slice(0, scene.viewer),
  ];
  // The hand is drawn first, so that it has the click where a card shows in two places.
  const wantsCard = controls?.moves.some((one) => one.card);
  const hand = own.hand.length > 0 && drawCards(own.hand, "fan hand", painter, wantsCard);
  const rows = scene.rows.filter((row) => row.length);
  const facts = scene.facts.map(([name, value]) => h("li", {}, `${name} `, h("b", {}, value)));
  return h(
    "div",
    { class: `felt of-${scene.seats.length}`, onkeydown: arrows },
    scene.lanes.length > 0 && pegBoard(scene.lanes, scene.target),
    facts.length > 0 && h("ul", { class: "facts" }, facts),
    h(
      "div",
      { class: "others" },
      others.map((seat) => drawOther(seat, painter)),
    ),
    h(
      "section",
      { class: "middle", "aria-label": "The table" },
      rows.map((row) =>
        h(
          "div",
          { class: "zones" },
          row.map((zone) => drawZone(zone, painter)),
        ),
      ),
    ),
    h(
      "section",
      { class: "seat own", "aria-label": "Your cards" },
      h(
        "div",
        { class: "holding" },
        hand,
        own.zones.map((zone) => drawZone(zone, painter)),
      ),
      namePlate(own, true),
      scene.remark && h("p", { class: "remark" }, withChips(scene.remark, pack)),
    ),
  );
}
