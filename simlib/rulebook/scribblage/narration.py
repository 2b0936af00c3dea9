"""Scribblage and cribbage in the table's words."""

from collections.abc import Iterator

from simlib.authoring import OVER, Ending, Event, MoveName, bits
from simlib.rulebook.scribblage.outlook import seen_cards
from simlib.rulebook.scribblage.play import scribble_up
from simlib.rulebook.scribblage.scoring import card_value, extend_trail
from simlib.rulebook.scribblage.state import LIMIT, PASS, Phase, Private, Public, Source, State
from simlib.rulebook.scribblage.valuation import play_scores, show_scores, terms

_VERBS = {Phase.DISCARD: "discard", Phase.CALL: "call", Phase.DEMAND: "demand"}


def move_name(public: Public, move: int) -> MoveName:
    verb = _VERBS.get(Phase(public.phase), "play")
    return MoveName(f"no {verb}", is_pass=True) if move == PASS else MoveName(verb, move)


def _hand(state: State, seat: int) -> Event:
    public = state.public
    words = "{seat} (on {total}) holds {cards}" if public.in_match else "{seat} holds {cards}"
    cards = bits.members(state.private[seat].hand)
    return Event("hand", words, seat=seat, cards=cards, total=public.standing[seat].total)


def opening(state: State) -> list[Event]:
    return [_hand(state, seat) for seat in range(state.public.players)]


def _discard(before: State, card: int, after: State) -> Iterator[Event]:
    public = after.public
    seat = before.public.turn
    term = terms(public.rules)
    yield Event("discard", "{seat} discards {cards}", seat=seat, cards=[card], seen_by=[seat])
    if public.hand_size[seat] == public.rules.kept:
        kept = bits.members(after.private[seat].hand)
        yield Event("hand", ", and keeps {cards}", seat=seat, cards=kept, joins=True)
    if added := bits.members(after.hidden.scribble & before.hidden.pack):
        words = "The pack adds {cards} to the {crib}, unseen"
        yield Event("add", words, cards=added, crib=term.crib, seen_by=[])
    if thrown := bits.members(after.hidden.thrown):
        words = "{seat} throws {cards} away, unseen"
        yield Event("throw", words, seat=seat, cards=thrown, seen_by=[])
    if up := bits.members(public.face_up[0]):
        yield Event("turn up", "The {name} is {cards}", cards=up, name=term.up_card)
    if points := public.points[seat, Source.CUT]:
        words = "{seat} scores {points} for {name}"
        yield Event("score", words, seat=seat, points=points, name=term.jack_cut)


def _call(before: Public, move: int, after: Public) -> Iterator[Event]:
    seat = before.turn
    if move == PASS:
        words = "{seat} calls no more" if before.revealed[seat] else "{seat} does not call"
        yield Event("pass", words, seat=seat)
    else:
        yield Event("call", "{seat} calls Scribblage with {cards}", seat=seat, cards=[move])
        yield Event("turn up", ", and {cards} is turned up", cards=[after.latest_up], joins=True)


def _demand(public: Public, move: int) -> Event:
    seat, caller = public.turn, public.caller
    if move == PASS:
        return Event("pass", "{seat} demands nothing of {other}", seat=seat, other=caller)
    words = "{seat} demands {cards} of {other}"
    return Event("demand", words, seat=seat, other=caller, cards=[move])


def gos(public: Public, seat: int) -> list[int]:
    """The seats that hold cards and were passed over after `seat` played."""
    seats = []
    following = public.caller if public.phase == Phase.DEMAND else public.turn
    for place in range(1, public.players):
        other = (seat + place) % public.players
        if public.count and other == following:
            break
        if public.hand_size[other]:
            seats.append(other)
    return seats


def _play(before: Public, card: int, after: Public) -> Iterator[Event]:
    seat = before.turn
    count = before.count + card_value(card, before.rules)
    words = "{seat} plays {cards} (count {count})"
    yield Event("play", words, seat=seat, cards=[card], count=count)
    scores = play_scores(extend_trail(before.trail, card), count, before.rules)
    for place, (name, _, points) in enumerate(scores):
        words = (" and " if place else ", pegging ") + "{points} for {name}"
        yield Event("score", words, seat=seat, points=points, name=_article(name), joins=True)
    if count < LIMIT and after.turn != OVER:
        for other in gos(after, seat):
            yield Event("go", "{seat} says go", seat=other)
    gained = after.points[seat, Source.PLAY] - before.points[seat, Source.PLAY]
    if gained > sum(points for *_, points in scores):
        name = "go" if any(after.hand_size) else "last card"
        yield Event("score", "{seat} pegs {points} for the {name}", seat=seat, points=1, name=name)


def _article(name: str) -> str:
    return name if name.endswith("of a kind") else f"a {name}"


def _show(state: State, place: int) -> Iterator[Event]:
    """A seat's hand, or after all of those the crib."""
    public = state.public
    is_crib = place == public.players
    seat = min(place, public.players - 1)
    hand = state.hidden.scribble if is_crib else public.played[seat]
    up = scribble_up(public) if is_crib else public.face_up[0]
    shown = "the {crib}, {cards}," if is_crib else "{cards}"
    yield Event(
        "score",
        "{seat} shows " + shown + " with {up}: {points}",
        seat=seat,
        cards=bits.members(hand),
        points=public.points[seat, Source.SCRIBBLE if is_crib else Source.SHOW],
        up=bits.members(up),
        crib=terms(public.rules).crib,
    )
    for name, cards, points in show_scores(hand, up, is_crib, public.rules):
        words = "  {name} ({cards}): {points}"
        yield Event("item", words, seat=seat, cards=cards, points=points, name=name)


def _ending(state: State) -> Iterator[Event]:
    public = state.public
    for place in range(public.shows):
        yield from _show(state, place)
    if public.ending == Ending.CAPPED:
        words = "The hand is capped after {turns} turns, with no show."
        yield Event("end", words, turns=public.turns)
    for seat in range(public.players if public.in_match else 0):
        if (total := public.standing[seat].total + public.score[seat]) >= public.rules.target:
            yield Event("end", "{seat} is out, with {total}.", seat=seat, total=total)


def narrate(before: State, move: int, after: State) -> list[Event]:
    if before.public.phase == Phase.DISCARD:
        events = list(_discard(before, move, after))
    elif before.public.phase == Phase.CALL:
        events = list(_call(before.public, move, after.public))
    elif before.public.phase == Phase.DEMAND:
        events = [_demand(before.public, move)]
    else:
        events = list(_play(before.public, move, after.public))
    if after.public.turn == OVER:
        events += _ending(after)
    return events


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
