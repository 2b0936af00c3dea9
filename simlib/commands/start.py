"""The arguments that say where play begins: `position`, `given`, `holding` and `seat`."""

from dataclasses import dataclass, field, replace
from typing import Any

from simlib import rulebook
from simlib.core.packs import Written
from simlib.core.setup import Rules, Setup
from simlib.history.match_score import describe_score, is_score_alone, read_score_alone, seat_in
from simlib.history.position_setup import read_setup
from simlib.inference.information_set import InformationSet
from simlib.inference.situation import Position, read_situation, refuse_position_file
from simlib.inputs.arguments import Count, Length, read_length
from simlib.inputs.errors import InputError, about
from simlib.inputs.numbers import whole_number
from simlib.inputs.toml import TomlDocument, read_document
from simlib.runs.deal_source import DealSource, fixed_cards
from simlib.strategies.anybody import ANYBODY
from simlib.tables.position_summary import unseen_cards_notes


@dataclass(frozen=True)
class Start:
    """Where play begins, checked."""

    setup: Setup
    fields: dict[str, Any]  # of a `Job` or a `DealSource`
    seat: int | None  # the one that it is about, if any
    has_score: bool = False
    information_set: InformationSet | None = None  # of a position that has cards
    remarks: list[str] = field(default_factory=list)

    @property
    def needs_match(self) -> bool:
        """Whether it is a score and no more. Where no cards are dealt, that is a whole position."""
        sizes = self.setup.game.hand_sizes(self.setup.rules, self.setup.players)
        return self.has_score and self.information_set is None and any(sizes)

    def length(self, hands: Count, matches: Count, usually_matches: bool) -> Length:
        length = read_length(hands, matches, usually_matches or self.needs_match)
        if self.needs_match and not length.in_match:
            with about("hands"):
                raise InputError("a score belongs to a match: give matches, not hands")
        return length

    def source(self, match: bool) -> DealSource:
        """For play that is a match if that is asked for, or if the position has the score."""
        return DealSource(self.setup, bool(match) or self.has_score, **self.fields)

    def notes(self, infer: bool = True, whose: str = ANYBODY) -> list[str]:
        if self.information_set is None:
            return self.remarks
        return self.remarks + unseen_cards_notes(self.information_set, infer, whose)


def read_start(
    game: str | None,
    position: Position | TomlDocument | None,
    rules: Rules,
    players: object,
    *,
    given: object,
    seat: object,
    holding: Written | None = None,
    up: Written | None = None,
    dealer: bool = False,
    infer: bool = True,
    is_seat_free: bool = False,
    for_contest: bool = False,
) -> Start:
    """With `is_seat_free`, the command has a use of its own for `seat`, with or without cards."""
    refuse_position_file(game)
    document = None if position is None else read_document(position)
    setup = None
    if document is not None:
        setup = read_setup(document, game, rules, players, for_contest)
    elif game is not None:
        setup = (Setup.for_contest if for_contest else Setup.of)(
            rulebook.find(game), rules, players
        )
    is_dealt = setup and (document is None or is_score_alone(setup, document.entries))
    if setup and is_dealt and up is None:
        if seat is not None or dealer:
            first = setup.players - 1 if dealer else 0
            with about("seat"):
                if holding is None and given is None and document is None and not is_seat_free:
                    raise InputError(
                        "seat and dealer say who has the holding: give holding too, or given"
                    )
                seat = whole_number(
                    "seat", first if seat is None else seat, first, setup.players - 1
                )
        return _fresh_deals(setup, document, holding, given, seat)
    opening = {
        "holding": holding,
        "up": up,
        "seat": None if is_seat_free else seat,
        "dealer": dealer,
    }
    setup, document, information_set, notes = read_situation(
        game, document, rules, players, **opening
    )
    if given is not None:
        with about("given"):
            raise InputError(
                "given is about a fresh deal: it goes with a position that has the score alone, "
                "and not with one that has cards"
            )
    with about("seat"):
        own = whole_number(
            "seat", information_set.seat if seat is None else seat, 0, setup.players - 1
        )
    can_infer = information_set.has_history and not information_set.is_fresh
    fields = {"position": document.entries, "infer": bool(infer) and can_infer}
    return Start(
        setup, fields, own, bool(information_set.view.public.in_match), information_set, notes
    )


def _fresh_deals(
    setup: Setup, document: TomlDocument | None, holding: Written | None, given: object, seat: Any
) -> Start:
    fields: dict[str, Any] = {}
    remarks = []
    if document is not None:
        with about("position"):
            document = _with_seat(setup, document, seat)
            score = read_score_alone(setup, document)
        seat = seat_in(setup, document)
        fields["position"] = document.entries
        remarks.append(f"Play begins with a fresh deal, at {describe_score(setup, score)}.")
    fields |= fixed_cards(setup, holding, given, seat)
    if "given" in fields:
        remarks.append(
            f'Each first deal gives seat {fields["seat"]} a hand with "{fields["given"]}".'
        )
    return Start(setup, fields, fields.get("seat", seat), document is not None, remarks=remarks)


def _with_seat(setup: Setup, document: TomlDocument, seat: int | None) -> TomlDocument:
    """The score as `seat` gives it, since a game may write one as yours and theirs."""
    stated = seat_in(setup, document)
    if seat is None or seat == stated:
        return document
    if stated is not None:
        raise InputError(f"the position is of seat {stated}, and seat is {seat}: give only one")
    return replace(document, entries={**document.entries, "seat": seat})
