"""Where the `simlib` script and `python -m simlib` begin."""

# Until `main` takes Ctrl-C over there is nothing to save, and imports would print a traceback.
try:
    import os
    import signal

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, lambda *_: os._exit(130))
except KeyboardInterrupt:
    raise SystemExit(130) from None

from simlib.cli.main import main

if __name__ == "__main__":
    main()
