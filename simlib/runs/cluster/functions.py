"""A user's function of the hand, sent by value, since workers lack the user's files."""

import pickle
from dataclasses import dataclass
from typing import Any

from simlib.inputs.errors import InputError
from simlib.inputs.hand_function import HandFunction
from simlib.runs.cluster.user_modules import helper_modules, user_module
from simlib.strategies.user import UserStrategy


@dataclass(frozen=True)
class PortableFunction:
    """A function of the hand that pickles by value, with the user's modules that it needs."""

    value: HandFunction

    def __reduce__(self) -> tuple[Any, ...]:
        import cloudpickle

        function, name = self.value.function, f"{self.value.argument} {self.value.name}"
        home = user_module(getattr(function, "__module__", ""))
        known = cloudpickle.list_registry_pickle_by_value()
        needed = [home, *helper_modules(UserStrategy(name, given=function))]
        modules = [module for module in needed if module and module.__name__ not in known]
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        try:
            return _unpack, (name, cloudpickle.dumps(self.value))
        except Exception as error:  # pickling can raise anything
            raise InputError(
                f"{name} cannot be sent to the cluster ({error}): write it as text, or leave out "
                "the scheduler"
            ) from None
        finally:
            for module in modules:
                cloudpickle.unregister_pickle_by_value(module)


def _unpack(name: str, packed: bytes) -> PortableFunction:
    try:
        return PortableFunction(pickle.loads(packed))
    except Exception as error:
        raise InputError(
            f"{name} cannot be unpacked ({type(error).__name__}: {error}): install what it "
            "imports on every worker"
        ) from None
