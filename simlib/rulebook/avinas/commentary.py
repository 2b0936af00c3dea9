"""What advice says about an Avinas position, and the reasons that it gives for a move."""

from simlib.authoring import Commentary, Event, Reason, bits, own, plural
from simlib.rulebook.avinas.state import NO_TRUMP, NOBODY, Phase, Public, side_of
from simlib.rulebook.avinas.valuation import SUIT_NAMES


def _describe_standing(public: Public, seat: int) -> str:
    rams, pips = public.standing[seat].rams, public.standing[seat].pips
    return f"{plural(rams, 'ram')} and {plural(pips, 'pip')}"


def _describe_table(public: Public) -> list[Event]:
    game = f"{plural(public.sevens, 'seven')} shown" if public.sevens else "No seven was shown"
    if public.trump == NO_TRUMP:
        bid = f"seat {public.declarer} has bid {public.high_bid}"
        bid = "nobody has bid" if public.declarer == NOBODY else bid
        return [Event("bids", f"{game}, and {bid}.")]
    side = side_of(public.declarer)
    text = f"{game}. Seat {public.declarer} declares in {SUIT_NAMES[public.trump]}"
    text += ("", ", with a knock", ", with a knock and a knock back")[public.knocks]
    if public.tricks_played:
        tricks = plural(public.tricks_played, "trick")
        points = public.points
        text += f". After {tricks} the declarers have {points[side]} to {points[1 - side]}"
    events = [Event("contract", f"{text}.")]
    if public.trick:
        events.append(Event("trick", "In this trick: {cards}.", cards=bits.members(public.trick)))
    return events


def _reasons(public: Public, seat: int) -> list[Reason]:
    declaring, made = own("declaring", seat), own("made", seat)
    points = Reason("takes card points", own("card_points", seat))
    if public.phase == Phase.BID:
        return [
            Reason("makes a contract", lambda facts: declaring(facts) & made(facts), True),
            Reason("fails in a contract", lambda facts: declaring(facts) > made(facts), True),
            Reason("lets them make theirs", lambda facts: declaring(facts) < made(facts), True),
        ]
    if side_of(public.declarer) == side_of(seat):
        return [Reason("makes the contract", made, True, always=True), points]
    beats = Reason("beats the contract", lambda facts: made(facts) == 0, True, always=True)
    return [beats, points]


COMMENTARY = Commentary(
    unit=lambda public: "rams" if public.sevens else "pips",
    standing=_describe_standing,
    table=_describe_table,
    reasons=_reasons,
    pack="trick",  # where a face-down lead lies; every other unseen card is in a hand
)
