"""How a hand ended, and the match if that is over too, as the page shows it."""

from typing import Any

from simlib.core.events import Event, write_events
from simlib.core.facts import Outcome
from simlib.core.records import clone
from simlib.history.transcript import stepper_at_deal
from simlib.text.words import listing, plural
from simlib.web.scenes import settled_public
from simlib.web.seat_replay import Json, SeatReplay


def _headline(hand: SeatReplay, outcomes: list[int], noun: str) -> str:
    winners = [name for name, one in zip(hand.names, outcomes, strict=True) if one == Outcome.WIN]
    verb = "wins" if len(winners) == 1 else "win"
    return {
        Outcome.WIN: f"You win the {noun}",
        Outcome.TIE: f"The {noun} is tied",
        Outcome.LOSS: f"{listing(winners)} {verb} the {noun}"
        if winners
        else f"You lose the {noun}",
    }.get(Outcome(outcomes[hand.seat]), f"Nobody wins the {noun}")


def _hand_headline(hand: SeatReplay, facts: Any) -> str:
    """Where some lose points and the rest make none, it is the losers who are news."""
    scores, outcomes = facts["score"].tolist(), facts["outcome"].tolist()
    losers = [name for name, score in zip(hand.names, scores, strict=True) if score < 0]
    if max(scores) != 0 or not losers or Outcome.TIE not in outcomes:
        return _headline(hand, outcomes, "hand")
    if scores[hand.seat] < 0:
        return "You lose the hand"
    return f"{listing(losers)} {'loses' if len(losers) == 1 else 'lose'} the hand"


def _row(hand: SeatReplay, seat: int, score: int, settled: Any) -> list[str]:
    """A player, what he made or took in this hand, and how he stands in any match."""
    commentary = hand.setup.game.commentary
    return [
        hand.names[seat],
        str(max(-score, 0) if commentary.penalties else score),
        "" if settled is None else str(commentary.standing(settled, seat)),
    ]


def ending_of(hand: SeatReplay) -> Json:
    """The ending of a hand that is over. It is the last unless a match goes on."""
    game, players = hand.setup.game, hand.setup.players
    state = hand.states[-1]
    stepper = stepper_at_deal(hand.history, 0)
    stepper.state = clone(state)
    facts = stepper.facts()
    headline = _hand_headline(hand, facts)
    is_last = not stepper.settle()
    settled = settled_public(game, state)
    events = [] if settled is None else [*game.commentary.settlement(state.public, settled)]
    if settled is not None and is_last:
        match = stepper.match_facts()[[stepper.player_at(seat) for seat in range(players)]]
        headline = _headline(hand, match["outcome"].tolist(), "match")
        limit = plural(int(settled.rules.max_hands), "hand")
        capped = Event("end", "The match is stopped at its limit of {limit}.", limit=limit)
        events += game.commentary.verdict(settled, match) if stepper.finished else [capped]
    seats = [(hand.seat + place) % players for place in range(players)]
    return {
        "headline": headline,
        "reasons": write_events(events, hand.names, hand.setup.pack),
        "lines": hand.scoring(),
        "rows": [_row(hand, seat, int(facts["score"][seat]), settled) for seat in seats],
        "unit": game.commentary.unit(state.public),
        "is_last": is_last,
    }
