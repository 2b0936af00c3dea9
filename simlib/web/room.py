"""The games on offer and the tables that are open: all that the routes can ask for."""

import secrets
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from typing import TypeVar

from simlib.advice.position import setup_in
from simlib.core.game import Game
from simlib.core.setup import Setup, changed_rules
from simlib.core.sheet import Sheet
from simlib.engine.knowledge import is_record, read_record
from simlib.engine.record_format import read_opening
from simlib.inputs.errors import InputError, unknown
from simlib.inputs.files import text_in
from simlib.inputs.toml import TomlDocument
from simlib.web import catalogue, coach
from simlib.web.bot_table import BotTable
from simlib.web.draft import Draft
from simlib.web.following import Following, Json
from simlib.web.orders import Choice, Entries, Moves, NewTable, Seat
from simlib.web.real_table import RealTable
from simlib.web.saved import MOST_ENTRIES, Saved, SavedTables
from simlib.web.sitting import OpenedRecord, Sitting
from simlib.web.warming import Warmer

S = TypeVar("S", bound=Sitting)

_KINDS: dict[str, type[Sitting]] = {"bots": BotTable, "real": RealTable, "record": OpenedRecord}
_MOST_OPEN = 16


class StaleError(InputError):
    """The page is behind, as when the table is open in two tabs."""


class Room:
    """`first` is what the page offers first. With `seed`, new tables take seeds from it upwards."""

    def __init__(
        self, games: Mapping[str, Game], files: SavedTables, first: Setup | None, seed: int | None
    ) -> None:
        self._games, self._files, self._first, self._warmer = games, files, first, Warmer()
        self._seeds = None if seed is None else count(seed)
        self._open: OrderedDict[str, Sitting] = OrderedDict()
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def _setup(self, game: str, rules: Mapping[str, object], players: object) -> Setup:
        if game not in self._games:
            raise unknown("game", game, self._games)
        return Setup.of(self._games[game], rules, players)

    def lobby(self) -> Json:
        first, kept = self._first, {"kind", "game", "players", "is_match", "summary", "time"}
        return {
            "games": [catalogue.described(game) for game in self._games.values()],
            "first": first
            and {
                "game": first.game.name,
                "players": first.players,
                "rules": changed_rules(first.game, first.settings),
            },
            "tables": [
                {"key": key, **saved.model_dump(include=kept)}
                for key, saved in self._files.all().items()
                if saved.game in self._games
            ],
        }

    def rules(self, order: Choice) -> Json:
        return catalogue.rules_page(self._setup(order.game, order.rules, order.players))

    def _added(self, setup: Setup, **fields: object) -> Json:
        table = {"game": setup.game.name, "rules": setup.settings, "players": setup.players}
        self._files.write(key := self._files.new_key(), Saved.model_validate(table | fields))
        return {"key": key}

    def new_table(self, order: NewTable) -> Json:
        setup = self._setup(order.game, order.rules, order.players)
        offered = catalogue.opponents(setup.game)
        if order.kind == "bots" and order.opponent not in offered:
            raise unknown("opponent", order.opponent, offered)
        for key in order.scores.keys() - catalogue.match_scores(setup.game):
            raise unknown("score", key, catalogue.match_scores(setup.game))
        if order.seat is not None and order.seat >= setup.players:
            raise InputError(f"there is no seat {order.seat} at a table of {setup.players}")
        document = TomlDocument(order.scores)
        read_opening(setup, Sheet(document, {}, "", setup.pack, setup.players, 0, 0))
        seed = next(self._seeds) if self._seeds else secrets.randbits(52)
        seat = secrets.randbelow(setup.players) if not self._seeds else seed % setup.players
        fields = order.model_dump(include={"kind", "is_match", "opponent", "scores"})
        return self._added(
            setup, **fields, seed=seed, seat=seat if order.seat is None else order.seat
        )

    def open_record(self, content: bytes) -> Json:
        document = TomlDocument.parsed(text_in(content, "the file"), "the file")
        # A record may name a game's folder, which is code. Here it can name only what is on offer.
        game = self._setup(str(document.entries.get("game", "")).lower(), {}, None).game
        document = replace(document, entries={**document.entries, "game": game.name})
        setup = setup_in(document, game.name, None, None)
        moves = document.entries.get("moves")
        if not is_record(setup, document):
            raise InputError(
                "this file has no moves, so it is a position: give it to simlib advise"
            )
        if len(str(moves).split()) > 4 * MOST_ENTRIES:
            raise InputError(
                f"the page opens a record of up to about {MOST_ENTRIES} moves: use simlib replay"
            )
        self._warmer.table(setup)
        self._warmer.reader(setup)
        seat = read_record(setup, document).seat or 0
        return self._added(
            setup, kind="record", seat=seat, record=document.entries, summary="A record"
        )

    def _loaded(self, key: str) -> Sitting:
        saved = self._files.read(key)
        setup = self._setup(saved.game, saved.rules, saved.players)
        self._warmer.table(setup)
        if saved.kind != "bots":
            self._warmer.reader(setup)
        elif saved.opponent in catalogue.opponents(setup.game):
            self._warmer.opponent(setup, saved.opponent)
        else:
            raise unknown("opponent", saved.opponent, catalogue.opponents(setup.game))
        self._warmer.begin_coach(setup)
        return _KINDS[saved.kind](setup, saved)

    @contextmanager
    def _sitting(self, key: str, kind: type[S]) -> Iterator[S]:
        """Held for one request. If that fails, it is read again from the disk for the next."""
        self._files.check(key)
        with self._locks[key]:
            sitting = self._open.pop(key, None) or self._loaded(key)
            before = sitting.saved.model_dump()
            try:
                if not isinstance(sitting, kind):
                    raise InputError("that cannot be done at this kind of table")
                yield sitting
                if sitting.saved.model_dump() != before:
                    self._files.write(key, sitting.saved)
                    before = sitting.saved.model_dump()
            finally:
                if sitting.saved.model_dump() == before:
                    self._open[key] = sitting
                for stale in list(self._open)[:-_MOST_OPEN]:
                    self._open.pop(stale, None)

    @staticmethod
    def _state(sitting: Sitting) -> Json:
        setup, saved = sitting.setup, sitting.saved
        rules = {k: str(v).lower() for k, v in changed_rules(setup.game, setup.settings).items()}
        return sitting.state() | {
            "kind": saved.kind,
            "choice": {"game": setup.game.name, "players": setup.players, "rules": rules},
            "title": setup.game.title,
            "is_match": saved.is_match,
            "opponent": saved.opponent,
            "has_coach": setup.game.advice is not None,
            "pack": catalogue.pack_of(setup),
        }

    def state(self, key: str, order: Moves) -> Json:
        with self._sitting(key, Sitting) as sitting:
            return self._state(sitting)

    @contextmanager
    def _as_shown(self, key: str, order: Moves) -> Iterator[BotTable]:
        with self._sitting(key, BotTable) as table:
            if order.version != len(table.saved.moves):
                raise StaleError("this table has moved on, perhaps in another tab")
            yield table

    def play(self, key: str, order: Moves) -> Json:
        with self._as_shown(key, order) as table:
            draft = _drafted(table.hand(), table.hand().now, order)
            if not draft.is_complete:
                raise InputError("that move is not finished")
            table.play(draft)
            return self._state(table)

    def advance(self, key: str, order: Moves) -> Json:
        with self._sitting(key, BotTable) as table:
            return {"frames": table.advance(), "state": self._state(table)}

    def undo(self, key: str, order: Moves) -> Json:
        with self._as_shown(key, order) as table:
            table.undo()
            return self._state(table)

    def deal(self, key: str, order: Moves) -> Json:
        with self._as_shown(key, order) as table:
            table.deal()
            return self._state(table)

    def enter(self, key: str, order: Entries) -> Json:
        with self._sitting(key, RealTable) as table:
            table.enter(order.deal, order.entries, order.is_over)
            return self._state(table)

    def sit(self, key: str, order: Seat) -> Json:
        with self._sitting(key, OpenedRecord) as record:
            record.sit(order.seat)
            return self._state(record)

    def delete(self, key: str, order: Moves) -> Json:
        self._files.check(key)
        with self._locks[key]:
            self._open.pop(key, None)
            self._files.delete(key)
        return {}

    def _moment(
        self, key: str, order: Moves, coached: bool = True
    ) -> tuple[Sitting, Following, int]:
        """A copy, so that the table is free while the coach thinks."""
        with self._sitting(key, Sitting) as sitting:
            hand = sitting.hand(order.hand).frozen()
        if (step := hand.now if order.step is None else order.step) > hand.now:
            raise StaleError("the hand has not come so far")
        if coached:
            self._warmer.coach(hand.setup)
        return sitting, hand, step

    def pick(self, key: str, order: Moves) -> Json:
        _, hand, step = self._moment(key, order, coached=False)
        draft = _drafted(hand, step, order)
        while draft.line and len(draft.legal) == 1:
            draft.add(draft.legal[0])
        return draft.shown()

    def hint(self, key: str, order: Moves) -> Json:
        return coach.hint(*self._moment(key, order)[1:])

    def judge(self, key: str, order: Moves) -> Json:
        """The steps given; or with none, those that were played."""
        sitting, hand, step = self._moment(key, order)
        draft = (
            _drafted(hand, step, order)
            if order.steps
            else Draft(hand, step).follow(hand.history.moves[step:])
        )
        if not draft.line:
            raise InputError("there is no move to judge")
        return coach.judgement(hand, step, sitting.price(hand, step, draft))

    def review(self, key: str, order: Moves) -> Json:
        with self._sitting(key, Sitting) as sitting:
            return {**sitting.review(order.hand or 0), "state": self._state(sitting)}

    def reckon(self, key: str, order: Moves) -> Json:
        sitting, hand, _ = self._moment(key, order)
        prices = [sitting.known_price(hand, *one) for one in coach.decisions(hand).items()]
        if None in prices:
            raise InputError("each decision must be judged first")
        return coach.reckoning(hand, [one for one in prices if one])

    def record(self, key: str, order: Moves) -> Json:
        with self._sitting(key, Sitting) as sitting:
            return {"text": sitting.record(order.hand), "name": f"{sitting.saved.game}-hand.toml"}


def _drafted(hand: Following, step: int, order: Moves) -> Draft:
    draft = Draft(hand, step)
    for text in order.steps:
        draft.read(text)
    return draft
