"""The games on offer and the tables that are open: all that the routes can ask for."""

import secrets
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from itertools import count
from typing import TypeVar

from simlib.advice.position import setup_in
from simlib.core.game import Game
from simlib.core.setup import Setup, changed_rules
from simlib.core.sheet import Sheet
from simlib.engine.record_format import read_opening
from simlib.engine.record_reader import is_record, read_record
from simlib.inputs.errors import InputError, unknown
from simlib.inputs.files import text_in
from simlib.inputs.toml import TomlDocument
from simlib.web import catalogue, coach
from simlib.web.bot_table import BotTable
from simlib.web.draft import Draft
from simlib.web.following import Following, Json
from simlib.web.orders import Choice, Entries, Moves, NewTable, Seat, TableOrder
from simlib.web.real_table import RealTable
from simlib.web.saved import MOST_ENTRIES, Saved, SavedTables, StaleError
from simlib.web.sitting import OpenedRecord, Sitting
from simlib.web.warming import Warmer

S = TypeVar("S", bound=Sitting)

_KINDS: dict[str, type[Sitting]] = {"bots": BotTable, "real": RealTable, "record": OpenedRecord}
_MOST_OPEN = 16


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
                {"key": key, "version": saved.version, **saved.model_dump(include=kept)}
                for key, saved in self._files.all().items()
                if saved.game in self._games
            ],
        }

    def rules(self, order: Choice) -> Json:
        return catalogue.rules_page(self._setup(order.game, order.rules, order.players))

    def _added(self, setup: Setup, **fields: object) -> Json:
        table = {"game": setup.game.name, "rules": setup.settings, "players": setup.players}
        return {"key": self._files.add(Saved.model_validate(table | fields))}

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

    def _loaded(self, saved: Saved) -> Sitting:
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

    def _save(self, key: str, before: Saved, after: Saved) -> None:
        if after.version != before.version:
            self._files.replace(key, before.version, after)
        elif after.summary != before.summary:
            with suppress(StaleError):  # the newer table has a summary of its own
                self._files.replace(key, before.version, after)

    @contextmanager
    def _sitting(self, key: str, kind: type[S], order: TableOrder) -> Iterator[S]:
        """The table as its file has it, held for one request and then saved.

        The copy in memory only spares playing the moves again. It is dropped once it differs from
        the file, whether another server wrote that or a request failed halfway.
        """
        self._files.check(key)
        with self._locks[key]:
            before = self._files.read(key)
            if order.version is not None:
                before.check_version(order.version)
            sitting = self._open.pop(key, None)
            if sitting and sitting.saved.version == before.version:
                sitting.saved.summary = before.summary
            else:
                sitting = self._loaded(before.model_copy(deep=True))
            try:
                if not isinstance(sitting, kind):
                    raise InputError("that cannot be done at this kind of table")
                yield sitting
                self._save(key, before, sitting.saved)
            except BaseException:
                if sitting.saved.version == before.version:
                    self._keep_open(key, sitting)
                raise
            self._keep_open(key, sitting)

    def _keep_open(self, key: str, sitting: Sitting) -> None:
        self._open[key] = sitting
        for oldest in list(self._open)[:-_MOST_OPEN]:
            self._open.pop(oldest, None)

    def _changing(self, key: str, kind: type[S], order: TableOrder) -> AbstractContextManager[S]:
        """As `_sitting`, but the page must say which version it means to change."""
        _version_in(order)
        return self._sitting(key, kind, order)

    @staticmethod
    def _state(sitting: Sitting) -> Json:
        setup, saved = sitting.setup, sitting.saved
        rules = {k: str(v).lower() for k, v in changed_rules(setup.game, setup.settings).items()}
        return sitting.state() | {
            "kind": saved.kind,
            "version": saved.version,
            "choice": {"game": setup.game.name, "players": setup.players, "rules": rules},
            "title": setup.game.title,
            "is_match": saved.is_match,
            "opponent": saved.opponent,
            "has_coach": setup.game.advice is not None,
            "pack": catalogue.pack_of(setup),
        }

    def state(self, key: str, order: Moves) -> Json:
        with self._sitting(key, Sitting, order) as sitting:
            return self._state(sitting)

    def play(self, key: str, order: Moves) -> Json:
        with self._changing(key, BotTable, order) as table:
            draft = _drafted(table.hand(), table.hand().now, order)
            if not draft.is_complete:
                raise InputError("that move is not finished")
            table.play(draft)
            return self._state(table)

    def advance(self, key: str, order: Moves) -> Json:
        with self._changing(key, BotTable, order) as table:
            return {"frames": table.advance(), "state": self._state(table)}

    def undo(self, key: str, order: Moves) -> Json:
        with self._changing(key, BotTable, order) as table:
            table.undo()
            return self._state(table)

    def deal(self, key: str, order: Moves) -> Json:
        with self._changing(key, BotTable, order) as table:
            table.deal()
            return self._state(table)

    def enter(self, key: str, order: Entries) -> Json:
        with self._changing(key, RealTable, order) as table:
            table.enter(order.deal, order.entries, order.is_over)
            return self._state(table)

    def sit(self, key: str, order: Seat) -> Json:
        with self._changing(key, OpenedRecord, order) as record:
            record.sit(order.seat)
            return self._state(record)

    def delete(self, key: str, order: Moves) -> Json:
        self._files.check(key)
        with self._locks[key]:
            self._files.delete(key, _version_in(order))
            self._open.pop(key, None)
        return {}

    def _moment(
        self, key: str, order: Moves, coached: bool = True
    ) -> tuple[Sitting, Following, int]:
        """A copy, so that the table is free while the coach thinks."""
        with self._sitting(key, Sitting, order) as sitting:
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
        with self._sitting(key, Sitting, order) as sitting:
            return {**sitting.review(order.hand or 0), "state": self._state(sitting)}

    def reckon(self, key: str, order: Moves) -> Json:
        sitting, hand, _ = self._moment(key, order)
        prices = [sitting.known_price(hand, *one) for one in coach.decisions(hand).items()]
        if None in prices:
            raise InputError("each decision must be judged first")
        return coach.reckoning(hand, [one for one in prices if one])

    def record(self, key: str, order: Moves) -> Json:
        with self._sitting(key, Sitting, order) as sitting:
            return {"text": sitting.record(order.hand), "name": f"{sitting.saved.game}-hand.toml"}


def _version_in(order: TableOrder) -> str:
    if order.version is None:
        raise InputError("a change must give the version of the table that it is for: reload")
    return order.version


def _drafted(hand: Following, step: int, order: Moves) -> Draft:
    draft = Draft(hand, step)
    for text in order.steps:
        draft.read(text)
    return draft
