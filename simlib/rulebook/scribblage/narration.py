"""Scribblage and cribbage in the table's words."""

from simlib.authoring import OVER, STANDARD, Ending, MoveName, bits, who, written
from simlib.rulebook.scribblage.outlook import seen_cards
from simlib.rulebook.scribblage.play import scribble_up
from simlib.rulebook.scribblage.scoring import card_value, extend_trail
from simlib.rulebook.scribblage.state import LIMIT, PASS, Phase, Private, Public, Source, State
from simlib.rulebook.scribblage.valuation import play_scores, show_items, terms

_VERBS = {Phase.DISCARD: "discard", Phase.CALL: "call", Phase.DEMAND: "demand"}


def move_name(public: Public, move: int) -> MoveName:
    verb = _VERBS.get(Phase(public.phase), "play")
    return MoveName(f"no {verb}", is_pass=True) if move == PASS else MoveName(verb, move)


def opening(state: State) -> list[str]:
    public = state.public
    lines = []
    for seat in range(public.players):
        total = f" (on {public.standing[seat].total})" if public.in_match else ""
        lines.append(f"{who(seat)}{total} holds {written(state.private[seat].hand)}")
    return lines


def _discard(before: State, card: int, after: State) -> list[str]:
    public = after.public
    seat = before.public.turn
    words = terms(after.public.rules)
    lines = [f"{who(seat)} discards {STANDARD.names[card]}"]
    if public.hand_size[seat] == public.rules.kept:
        lines[0] += f", and keeps {written(after.private[seat].hand)}"
    if added := after.hidden.scribble & before.hidden.pack:
        lines.append(f"The pack adds {written(added)} to the {words.crib}, unseen")
    if after.hidden.thrown:
        lines.append(f"{who(seat)} throws {written(after.hidden.thrown)} away, unseen")
    if public.face_up[0]:
        lines.append(f"The {words.up_card} is {written(public.face_up[0])}")
    if points := public.points[seat, Source.CUT]:
        lines.append(f"{who(seat)} scores {points} for {words.jack_cut}")
    return lines


def _call(before: State, move: int, after: State) -> list[str]:
    caller = who(before.public.turn)
    if move == PASS:
        again = before.public.revealed[before.public.turn]
        return [f"{caller} calls no more" if again else f"{caller} does not call"]
    turned = STANDARD.names[after.public.latest_up]
    return [f"{caller} calls Scribblage with {STANDARD.names[move]}, and {turned} is turned up"]


def _demand(public: Public, move: int) -> list[str]:
    card = "nothing" if move == PASS else STANDARD.names[move]
    return [f"{who(public.turn)} demands {card} of {who(public.caller)}"]


def gos(public: Public, seat: int) -> list[str]:
    """Those who hold cards and were passed over after `seat` played."""
    lines = []
    following = public.caller if public.phase == Phase.DEMAND else public.turn
    for place in range(1, public.players):
        other = (seat + place) % public.players
        if public.count and other == following:
            break
        if public.hand_size[other]:
            lines.append(f"{who(other)} says go")
    return lines


def _play(before: Public, card: int, after: Public) -> list[str]:
    seat = before.turn
    count = before.count + card_value(card, before.rules)
    scores = play_scores(extend_trail(before.trail, card), count, before.rules)
    pegs = " and ".join(f"{points} for {_article(name)}" for name, _, points in scores)
    lines = [f"{who(seat)} plays {STANDARD.names[card]}: {count}" + (pegs and f", pegging {pegs}")]
    gained = after.points[seat, Source.PLAY] - before.points[seat, Source.PLAY]
    go = gained > sum(points for *_, points in scores)
    if count < LIMIT and after.turn != OVER:
        lines += gos(after, seat)
    if go:
        lines.append(f"{who(seat)} pegs 1 for the {'go' if any(after.hand_size) else 'last card'}")
    return lines


def _article(name: str) -> str:
    return name if name.endswith("of a kind") else f"a {name}"


def _shows(state: State) -> list[str]:
    public, lines = state.public, []
    for place in range(public.shows):
        crib = place == public.players
        seat = min(place, public.players - 1)
        hand = state.hidden.scribble if crib else public.played[seat]
        what = f"the {terms(public.rules).crib}, {written(hand)}," if crib else written(hand)
        points = public.points[seat, Source.SCRIBBLE if crib else Source.SHOW]
        up = scribble_up(public) if crib else public.face_up[0]
        lines.append(f"{who(seat)} shows {what} with {written(up)}: {points}")
        items = show_items(hand, up, crib, public.rules)
        lines += [f"  {item.item} ({item.cards}): {item.points}" for item in items]
    return lines


def _ending(state: State) -> list[str]:
    public = state.public
    lines = _shows(state)
    if public.ending == Ending.CAPPED:
        lines.append(f"The hand is capped after {public.turns} turns, with no show.")
    for seat in range(public.players if public.in_match else 0):
        if (total := public.standing[seat].total + public.score[seat]) >= public.rules.target:
            lines.append(f"{who(seat)} is out, with {total}.")
    return lines


def narrate(before: State, move: int, after: State) -> list[str]:
    if before.public.phase == Phase.DISCARD:
        lines = _discard(before, move, after)
    elif before.public.phase == Phase.CALL:
        lines = _call(before, move, after)
    elif before.public.phase == Phase.DEMAND:
        lines = _demand(before.public, move)
    else:
        lines = _play(before.public, move, after.public)
    return lines + (_ending(after) if after.public.turn == OVER else [])


def places(state: State) -> list[int]:
    public, hidden = state.public, state.hidden
    masks = [hidden.pack, hidden.scribble, hidden.thrown, public.face_up[0]]
    for seat in range(public.players):
        masks += [state.private[seat].hand, public.played[seat]]
        if not hidden.scribble:
            masks.append(state.private[seat].discards)
    return [card for mask in masks for card in bits.members(mask)]


def seen(public: Public, private: Private) -> set[int]:
    return set(bits.members(seen_cards(public, private)))


def is_secret(public: Public, move: int) -> bool:
    return bool(public.phase == Phase.DISCARD)
