"""Work packed for another machine, and unpacked there. Each strategy is compiled once a worker."""

import io
import pickle
import threading
import time
from contextlib import ExitStack, nullcontext
from functools import lru_cache
from types import FunctionType
from typing import Any

import cloudpickle
from distributed import Reschedule, get_worker

from simlib import rulebook
from simlib.compiler.interrupts import Stopped, stop_when
from simlib.inputs.errors import InputError
from simlib.parallel.work import Halt, Piece, Work
from simlib.rulebook.editions import GameRef
from simlib.runs.cluster.user_modules import helper_modules, user_module
from simlib.runs.provenance import installed_code
from simlib.strategies.policy import written_part
from simlib.strategies.toolkit import toolkit_of
from simlib.strategies.user import UserStrategy

_unpacking = threading.Lock()  # or each of a worker's threads would compile for itself


def _toolkit_member(game: GameRef, name: str) -> Any:
    kit = toolkit_of(rulebook.find(game))
    return getattr(kit, name) if name else kit


def _pickle_by_value(user: UserStrategy, game: GameRef) -> bytes:
    """Pickle a strategy by value, but for the toolkit, whose copies numba would not know."""
    kit = _toolkit_member(game, "")
    tools = {id(tool): name for name, tool in vars(kit).items() if isinstance(tool, FunctionType)}
    tools[id(kit)] = ""

    class Pickler(cloudpickle.Pickler):
        def reducer_override(self, value: Any) -> Any:
            if id(value) in tools:
                return _toolkit_member, (game, tools[id(value)])
            return super().reducer_override(value)

    Pickler(packed := io.BytesIO()).dump(UserStrategy(user.name, given=user.function))
    return packed.getvalue()


def _pack_strategy(user: UserStrategy, game: GameRef) -> bytes:
    """Pickle a lone file as its text, and all else by value, as workers lack the user's files."""
    modules = helper_modules(user)
    if user.given is None and not modules:
        return pickle.dumps(user)
    home = user_module(getattr(written_part(user.function), "__module__", ""))
    with ExitStack() as stack:
        for module in filter(None, [home, *modules]):
            if module.__name__ not in cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        try:
            return _pickle_by_value(user, game)
        except Exception as error:  # pickling can raise anything
            raise InputError(
                f"strategy {user.name!r} cannot be sent to the cluster ({error}): put it in one "
                "file of its own, and give it as my_bot.py:function"
            ) from None


class Packer:
    """Packs each strategy once, so that workers know it again by its bytes."""

    def __init__(self, game: GameRef) -> None:
        self._game = game
        self._packed: dict[UserStrategy, bytes] = {}

    def pack(self, work: Work) -> bytes:
        users, game = self._packed, self._game

        class Pickler(pickle.Pickler):
            def persistent_id(self, value: Any) -> bytes | None:
                if not isinstance(value, UserStrategy):
                    return None
                if value not in users:
                    with value.scope.activate() if value.scope else nullcontext():
                        users[value] = _pack_strategy(value, game)
                return users[value]

        Pickler(parcel := io.BytesIO()).dump(work)
        return parcel.getvalue()


@lru_cache(64)
def _unpack_strategy(packed: bytes) -> UserStrategy:
    try:
        user: UserStrategy = pickle.loads(packed)
    except Exception as error:
        raise InputError(
            f"a strategy cannot be unpacked ({type(error).__name__}: {error}): install what it "
            "imports on every worker"
        ) from None
    return user


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, packed: bytes) -> UserStrategy:
        return _unpack_strategy(packed)


@lru_cache(16)
def _unpack_work(parcel: bytes) -> Work:
    work: Work = _Unpickler(io.BytesIO(parcel)).load()
    work.prepare()
    return work


def run_piece(
    game: GameRef, code: str, parcel: bytes, span: range
) -> tuple[Piece, float] | InputError:
    """On a worker, run one piece, and give it with its seconds.

    An InputError is returned and not raised, since Dask would log it as a crash.
    """
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    try:
        with _unpacking:
            if installed_code(rulebook.find(game)) != code:
                raise InputError(
                    f"its simlib has this version's number, but other code for {game}: install "
                    "the same on every worker, and restart them"
                )
            work = _unpack_work(parcel)
        began = time.perf_counter()
        with stop_when(lambda: task.state == "cancelled"):
            return work.run(span, Halt()), time.perf_counter() - began
    except Stopped:
        raise Reschedule from None  # in case it is wanted again by now
    except InputError as error:
        return type(error)(str(error))
