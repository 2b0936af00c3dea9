"""`table`: a hand or match to step through."""

from dataclasses import replace
from itertools import count

from simlib import rulebook
from simlib.commands.defaults import with_defaults
from simlib.commands.start import read_start
from simlib.core.records import clone
from simlib.core.setup import Rules, Setup
from simlib.core.streams import derive
from simlib.engine.hands import hand_key
from simlib.engine.stepper import Stepper
from simlib.engine.view import imagine_state
from simlib.history.hand import History
from simlib.history.match_score import is_score_alone
from simlib.history.observer import Observer
from simlib.history.position_setup import read_setup
from simlib.history.record_file import is_record
from simlib.inference.chains import full_burn_in
from simlib.inference.information_set import InformationSet
from simlib.inference.record_reader import read_record
from simlib.inference.situation import Position, complete_position, refuse_position_file
from simlib.inputs.arguments import read_seed
from simlib.inputs.errors import InputError
from simlib.inputs.toml import TomlDocument, read_document
from simlib.strategies.anybody import anybody
from simlib.tables.table import Table
from simlib.text.words import either


def _infer_history(information_set: InformationSet, key: int) -> History | None:
    """A hand that could well have led here, whoever was playing."""
    setup = information_set.setup
    assumed = anybody(setup)
    sampler = information_set.sampler(assumed)
    if sampler is None or (start := sampler.start(key)) is None:
        return None
    sampler.walk(start, assumed, key, full_burn_in(sampler))
    return sampler.history(setup, start)


def _history_from_record(setup: Setup, document: TomlDocument, key: int) -> History:
    """If the hand goes on, the cards that are made up become the table's real ones."""
    history = read_record(setup, document).history
    if not (known := history.known):
        return history
    if known.ending:
        if history.opening.in_match and not known.ending.has_result:
            raise document.error(
                "moves",
                "the match cannot go on, since this hand's score depends on cards that you did not "
                "see: give them in shown, or give the result",
            )
        return history
    if all(move.is_unseen for move in known.secret_moves.values()):  # else inference would lose one
        information_set = InformationSet.of_observer(setup, Observer(history, known.seat))
        history = _infer_history(information_set, key) or history
    return replace(history, known=None)


def _history_from_position(setup: Setup, document: TomlDocument, key: int) -> tuple[History, bool]:
    """The hand so far, and whether that goes back to the deal."""
    if is_record(setup, document):
        return _history_from_record(setup, document, key), True
    information_set = InformationSet.read(setup, document)
    if history := _infer_history(information_set, key):
        return history, True
    states = (imagine_state(setup.game, information_set.view, key + attempt) for attempt in count())
    state = next(state for state in states if state is not None)
    return History(setup, clone(state.public), state), False


@with_defaults
def table(
    game: str | None = None,
    rules: Rules = None,
    players: int | str | None = None,
    match: bool = False,
    seed: int | str | None = 1,
    *,
    position: Position | None = None,
) -> Table:
    """Deal hand 0, or match 0, of `simulate` with this seed. A seed of None is a fresh one.

    With `position`, which may be a record, play goes on from there, and it is a match if that has
    the match score. Any cards that it leaves unseen are made up to fit.

    >>> t = table("cribbage", seed=1)
    >>> t.play(t.choose("expert"))
    >>> t.turn, len(t.view(0)["hand"])
    (0, 5)
    """
    refuse_position_file(game)
    chosen = read_seed(seed)
    if position is None:
        if game is None:
            raise InputError(f"name a game, {either(rulebook.names())}, or give a position")
        return Table._deal_new(
            Setup.of(rulebook.find(game), rules, players), chosen, 0, bool(match)
        )
    document = read_document(position)
    setup = read_setup(document, game, rules, players)
    if is_score_alone(setup, document.entries):
        start = read_start(game, document, rules, players, given=None, seat=None)
        return Table._deal_from(start.source(match=True), chosen, 0)
    key = hand_key(chosen, 0, 0) >> 1
    history, has_past = _history_from_position(setup, complete_position(setup, document)[0], key)
    if match and not history.opening.in_match:
        raise InputError(
            "a match needs the match score: add it to the position, or leave match out"
        )
    dealt = clone(history.dealt)
    dealt.hidden.chance.key = dealt.hidden.chance.stream = key  # for the cards still to come
    history = replace(history, dealt=dealt)
    stepper = Stepper(setup, (), chosen, 0, bool(history.opening.in_match))
    stepper.state, stepper.control.first_hand = history.state, history.opening.hand_number
    stepper.minds["stream"] = [derive(key, -1 - player) for player in range(setup.players)]
    if history.known and history.known.ending and not history.opening.in_match:
        stepper.state.public = history.known.ending.public
    return Table(stepper, history, has_past, chosen)
