"""How a hand ended, and the match if that is over too, as the page shows it."""

from simlib.core.facts import Outcome
from simlib.core.records import clone
from simlib.history.transcript import stepper_at_deal
from simlib.text.words import listing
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


def ending_of(hand: SeatReplay) -> Json:
    """The ending of a hand that is over. It is the last unless a match goes on."""
    commentary, players = hand.setup.game.commentary, hand.setup.players
    stepper = stepper_at_deal(hand.history, 0)
    stepper.state = clone(hand.states[-1])
    public = stepper.state.public
    facts = stepper.facts()
    outcomes, noun = facts["outcome"].tolist(), "hand"
    is_last = not stepper.settle()
    if public.in_match and is_last:
        by_player = stepper.match_facts()["outcome"]
        outcomes, noun = [by_player[stepper.player_at(seat)] for seat in range(players)], "match"
    public.score[:] = 0  # the standings have it now
    rows = [
        [
            hand.names[seat],
            str(facts["score"][seat]),
            commentary.standing(public, seat) if public.in_match else "",
        ]
        for seat in [(hand.seat + place) % players for place in range(players)]
    ]
    return {
        "headline": _headline(hand, outcomes, noun),
        "lines": hand.scoring(),
        "rows": rows,
        "unit": commentary.unit(public),
        "is_last": is_last,
    }
