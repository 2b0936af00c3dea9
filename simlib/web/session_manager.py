"""The games on offer and the tables that are open: all that the routes can ask for."""

import secrets
import threading
from collections import OrderedDict, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import replace
from itertools import count
from typing import TypeVar

from simlib.advice.review import Decision
from simlib.core.game import Game
from simlib.core.setup import Setup, changed_rules
from simlib.history.draft import Draft
from simlib.history.match_score import match_score_from
from simlib.history.position_setup import read_setup
from simlib.history.record_file import is_record
from simlib.inference.record_reader import read_record
from simlib.inputs.errors import InputError, unknown
from simlib.inputs.files import decode_text
from simlib.inputs.toml import TomlDocument
from simlib.web import catalogue, coach
from simlib.web.background_compiler import BackgroundCompiler
from simlib.web.bot_table import BotTable
from simlib.web.draft import draft_json
from simlib.web.real_table import RealTable
from simlib.web.requests import (
    EntriesRequest,
    GameChoice,
    MovesRequest,
    NewTableRequest,
    SeatRequest,
    TableRequest,
)
from simlib.web.saved_tables import EnteredHand, SavedTable, SavedTables, StaleError
from simlib.web.seat_replay import Json, SeatReplay
from simlib.web.session import OpenedRecord, Session

S = TypeVar("S", bound=Session)

_KINDS: dict[str, type[Session]] = {"bots": BotTable, "real": RealTable, "record": OpenedRecord}
_MOST_OPEN = 16
_MOST_MOVES = 600  # in a record that is opened


class SessionManager:
    """Answers the page's requests.

    `first` is what the page offers first. With `seed`, new tables take seeds from it upwards.
    """

    def __init__(
        self, games: Mapping[str, Game], files: SavedTables, first: Setup | None, seed: int | None
    ) -> None:
        self._games = games
        self._files = files
        self._first = first
        self._compiler = BackgroundCompiler()
        self._seeds = None if seed is None else count(seed)
        self._open: OrderedDict[str, Session] = OrderedDict()
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def _setup(self, game: str, rules: Mapping[str, object], players: object) -> Setup:
        if game not in self._games:
            raise unknown("game", game, self._games)
        return Setup.of(self._games[game], rules, players)

    def lobby(self) -> Json:
        first, kept = self._first, {"kind", "game", "players", "is_match", "summary", "time"}
        return {
            "games": [catalogue.describe_game(game) for game in self._games.values()],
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

    def rules(self, request: GameChoice) -> Json:
        return catalogue.rules_page(self._setup(request.game, request.rules, request.players))

    def _add_table(self, setup: Setup, **fields: object) -> Json:
        table = {"game": setup.game.name, "rules": setup.settings, "players": setup.players}
        return {"key": self._files.add(SavedTable.model_validate(table | fields))}

    def new_table(self, request: NewTableRequest) -> Json:
        setup = self._setup(request.game, request.rules, request.players)
        offered = catalogue.opponents(setup.game)
        if request.kind == "bots" and request.opponent not in offered:
            raise unknown("opponent", request.opponent, offered)
        keys = catalogue.match_score_keys(setup.game)
        for key in request.scores.keys() - keys:
            raise unknown("score", key, keys)
        if request.seat is not None and request.seat >= setup.players:
            raise InputError(f"there is no seat {request.seat} at a table of {setup.players}")
        match_score_from(setup, 0, request.scores)  # which refuses a score that cannot be
        seed = next(self._seeds) if self._seeds else secrets.randbits(52)
        seat = secrets.randbelow(setup.players) if not self._seeds else seed % setup.players
        fields = request.model_dump(include={"kind", "is_match", "opponent", "scores"})
        fields["is_any_seat"] = request.seat is None
        return self._add_table(
            setup, **fields, seed=seed, seat=seat if request.seat is None else request.seat
        )

    def open_record(self, content: bytes) -> Json:
        document = TomlDocument.parse(decode_text(content, "the file"), "the file")
        # A record may name a game's folder, which is code. Here it can name only what is on offer.
        game = self._setup(str(document.entries.get("game", "")).lower(), {}, None).game
        document = replace(document, entries={**document.entries, "game": game.name})
        setup = read_setup(document, game.name, None, None)
        moves = document.entries.get("moves")
        if not is_record(setup, document):
            raise InputError(
                "this file has no moves, so it is a position: give it to simlib advise"
            )
        if len(str(moves).split()) > 4 * _MOST_MOVES:
            raise InputError(
                f"the page opens a record of up to about {_MOST_MOVES} moves: use simlib replay"
            )
        self._compiler.require_table(setup)
        self._compiler.require_record_reader(setup)
        seat = read_record(setup, document).seat or 0
        return self._add_table(
            setup, kind="record", seat=seat, record=document.entries, summary="A record"
        )

    def _load_session(self, saved: SavedTable) -> Session:
        setup = self._setup(saved.game, saved.rules, saved.players)
        self._compiler.require_table(setup)
        if saved.kind != "bots":
            self._compiler.require_record_reader(setup)
        elif saved.opponent in catalogue.opponents(setup.game):
            self._compiler.require_opponent(setup, saved.opponent)
        else:
            raise unknown("opponent", saved.opponent, catalogue.opponents(setup.game))
        self._compiler.begin_coach(setup)
        return _KINDS[saved.kind](setup, saved)

    def _save(self, key: str, table: SavedTable, old_version: str, old_summary: str) -> None:
        if table.version != old_version:
            self._files.replace(key, old_version, table)
        elif table.summary != old_summary:
            with suppress(StaleError):  # the newer table has a summary of its own
                self._files.replace(key, old_version, table)

    @contextmanager
    def _session(self, key: str, kind: type[S], request: TableRequest) -> Iterator[S]:
        """The table as its file has it, held for one request and then saved.

        The copy in memory only spares playing the moves again. It is dropped once it differs from
        the file, whether another server wrote that or a request failed halfway.
        """
        self._files.check(key)
        with self._locks[key]:
            before = self._files.read(key)
            if request.version is not None:
                before.check_version(request.version)
            version = request.version or before.version
            session = self._open.pop(key, None)
            if session and session.saved.version == version:
                session.saved.summary = before.summary
            else:
                session = self._load_session(before.model_copy(deep=True))
            try:
                if not isinstance(session, kind):
                    raise InputError("that cannot be done at this kind of table")
                yield session
                self._save(key, session.saved, version, before.summary)
            except BaseException:
                if session.saved.version == version:
                    self._keep_open(key, session)
                raise
            self._keep_open(key, session)

    def _keep_open(self, key: str, session: Session) -> None:
        self._open[key] = session
        for oldest in list(self._open)[:-_MOST_OPEN]:
            self._open.pop(oldest, None)

    def _changing(
        self, key: str, kind: type[S], request: TableRequest
    ) -> AbstractContextManager[S]:
        """Hold a table as `_session` does, if the page says which version it means to change."""
        _version_in(request)
        return self._session(key, kind, request)

    @staticmethod
    def _state(session: Session) -> Json:
        setup, saved = session.setup, session.saved
        rules = {k: str(v).lower() for k, v in changed_rules(setup.game, setup.settings).items()}
        return session.state() | {
            "kind": saved.kind,
            "version": saved.version,
            "choice": {"game": setup.game.name, "players": setup.players, "rules": rules},
            "title": setup.game.title,
            "is_match": saved.is_match,
            "opponent": saved.opponent,
            "has_coach": setup.game.advice is not None,
            "pack": catalogue.pack_of(setup),
        }

    def state(self, key: str, request: MovesRequest) -> Json:
        with self._session(key, Session, request) as session:
            return self._state(session)

    def play(self, key: str, request: MovesRequest) -> Json:
        with self._changing(key, BotTable, request) as table:
            draft = _draft_from_request(table.hand(), table.hand().now, request)
            if not draft.is_complete:
                raise InputError("that move is not finished")
            table.play(draft)
            return self._state(table)

    def advance(self, key: str, request: MovesRequest) -> Json:
        with self._changing(key, BotTable, request) as table:
            return {"frames": table.advance(), "state": self._state(table)}

    def undo(self, key: str, request: MovesRequest) -> Json:
        with self._changing(key, Session, request) as table:
            table.undo()
            return self._state(table)

    def deal(self, key: str, request: MovesRequest) -> Json:
        with self._changing(key, Session, request) as table:
            table.deal()
            return self._state(table)

    def enter(self, key: str, request: EntriesRequest) -> Json:
        with self._changing(key, RealTable, request) as table:
            table.enter(EnteredHand(**request.model_dump(exclude={"version"})))
            return self._state(table)

    def sit(self, key: str, request: SeatRequest) -> Json:
        with self._changing(key, OpenedRecord, request) as record:
            record.sit(request.seat)
            return self._state(record)

    def delete(self, key: str, request: MovesRequest) -> Json:
        self._files.check(key)
        with self._locks[key]:
            self._files.delete(key, _version_in(request))
            self._open.pop(key, None)
        return {}

    def _moment(
        self, key: str, request: MovesRequest, coached: bool = True
    ) -> tuple[Session, SeatReplay, int]:
        """The session, hand and step asked for. The hand is a copy, so coaching holds no table."""
        with self._session(key, Session, request) as session:
            hand = session.hand(request.hand).snapshot()
        if (step := hand.now if request.step is None else request.step) > hand.now:
            raise StaleError("the hand has not come so far")
        if coached:
            self._compiler.require_coach(hand.setup)
        return session, hand, step

    def pick(self, key: str, request: MovesRequest) -> Json:
        _, hand, step = self._moment(key, request, coached=False)
        draft = _draft_from_request(hand, step, request)
        while draft.line and len(draft.legal) == 1:
            draft.add(draft.legal[0])
        return draft_json(draft, hand.past[:step])

    def hint(self, key: str, request: MovesRequest) -> Json:
        return coach.hint(*self._moment(key, request)[1:])

    def judge(self, key: str, request: MovesRequest) -> Json:
        """Judge the steps given; or with none, those that were played."""
        session, hand, step = self._moment(key, request)
        draft = _draft_from_request(hand, step, request)
        if not request.steps:
            draft = next((one.draft for one in hand.decisions() if one.step == step), draft)
        if not draft.line:
            raise InputError("there is no move to judge")
        decision = Decision(hand.history_before(step), draft)
        return coach.judgement(hand, decision, session.price(hand, decision))

    def review(self, key: str, request: MovesRequest) -> Json:
        with self._session(key, Session, request) as session:
            return {**session.review(request.hand or 0), "state": self._state(session)}

    def reckon(self, key: str, request: MovesRequest) -> Json:
        session, hand, _ = self._moment(key, request)
        return coach.reckoning(hand, session.prices(hand))

    def record(self, key: str, request: MovesRequest) -> Json:
        with self._session(key, Session, request) as session:
            return {"text": session.record(request.hand), "name": f"{session.saved.game}-hand.toml"}


def _version_in(request: TableRequest) -> str:
    if request.version is None:
        raise InputError("a change must give the version of the table that it is for: reload")
    return request.version


def _draft_from_request(hand: SeatReplay, step: int, request: MovesRequest) -> Draft:
    draft = hand.draft(step)
    for text in request.steps:
        draft.read(text)
    return draft
