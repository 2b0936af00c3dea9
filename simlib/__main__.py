"""Where the `simlib` script and `python -m simlib` begin."""

# Until `main` takes Ctrl-C over there is nothing to save, and imports would print a traceback.
try:
    import gc
    import os
    import signal

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
except KeyboardInterrupt:
    raise SystemExit(130) from None

gc.set_threshold(100_000)  # importing and compiling make many objects, and little garbage

from simlib.cli.main import main  # noqa: E402

if __name__ == "__main__":
    main()
