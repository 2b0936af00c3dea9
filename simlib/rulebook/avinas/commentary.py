"""What advice says about an Avinas position, and the reasons that it gives for a move."""

import numpy as np

from simlib.authoring import Commentary, Event, Reason, bits, own, plural
from simlib.rulebook.avinas.scoring import LAST_PIP, suits_in_order
from simlib.rulebook.avinas.state import NO_TRUMP, NOBODY, Decider, Phase, Private, Public, side_of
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
    points = Reason("takes {} card points", own("card_points", seat))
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


def _cancelled_rams(before: Public, after: Public) -> list[Event]:
    losers = int(before.score[0] > 0)
    taken, theirs = -before.score[losers], before.standing[1 - losers].rams
    if not (before.sevens and taken and theirs):
        return []
    words = "Rams cancel, one for one: {seat} and {other} take {taken}, their opponents had {had}"
    events = [Event("cancel", words, seat=losers, other=losers + 2, taken=taken, had=theirs)]
    side = int(after.standing[1].rams > 0)
    left = after.standing[side].rams
    words = ", so {seat} and {other} are left with {left}." if left else ", so none is left."
    return [*events, Event("rams", words, seat=side, other=side + 2, left=left, joins=True)]


def _verdict(public: Public, facts: np.ndarray) -> list[Event]:
    losers = int(facts["score"][0])  # which is 1 for a win
    most, fewest = sorted(facts["pips"][:2].tolist(), reverse=True)
    why = {
        Decider.SHUTOUT: "One side has no pips, so the side with "
        + ("the pips" if facts["pips"][losers] else "none")
        + " loses: {seat} and {other}.",
        Decider.RAMS: "Both sides have pips, so the side with rams loses: "
        "{seat} and {other}, with {rams}.",
        Decider.PIPS: "Nobody has a ram, so the side with more pips loses: {seat} and {other}.",
    }[Decider(facts["decided_by"][0])]
    words = f"The match ends at {LAST_PIP} pips, and they stand at {most} to {fewest}. {why}"
    return [Event("end", words, seat=losers, other=losers + 2, rams=facts["rams"][losers])]


def _top_trump(public: Public, private: Private) -> dict[str, int]:
    """The highest of the trumps that the other three still hold."""
    out = public.trumps & ~private.hand & ~np.bitwise_or.reduce(public.played)
    if not out:
        return {}
    top = next(card for card in suits_in_order(public.trump)[0] if out >> card & 1)
    count = len(bits.members(out))
    return {f"Top trump of the {count} still out" if count > 1 else "Last trump still out": top}


COMMENTARY = Commentary(
    unit=lambda public: "rams" if public.sevens else "pips",
    standing=_describe_standing,
    table=_describe_table,
    reasons=_reasons,
    pack="trick",  # where a face-down lead lies; every other unseen card is in a hand
    penalties=True,
    settlement=_cancelled_rams,
    verdict=_verdict,
    key_cards=_top_trump,
)
