"""Carries an exception from a strategy in plain Python past the compiled code that called it."""

import threading


class _PythonErrors(threading.local):
    """What went wrong in a plain function, which then gives the engine an illegal move."""

    last: BaseException | None = None

    def take(self) -> BaseException | None:
        last, self.last = self.last, None
        return last


python_errors = _PythonErrors()
