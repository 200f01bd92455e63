"""How a command behaves towards its terminal: failures, warnings and signals each give one line."""

import contextlib
import io
import signal
import sys
import warnings
from collections.abc import Callable

from .errors import ModelError

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def run(command: Callable[[], None]) -> int:
    """Gives the exit status. Any signal to stop reaches the command as KeyboardInterrupt, so that it can tidy up."""
    received = signal.SIGINT

    def interrupt(number: int, _: object) -> None:
        nonlocal received
        received = signal.Signals(number)
        raise KeyboardInterrupt

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a model's name may be in any script
    heeded = [number for number in STOP_SIGNALS if signal.getsignal(number) != signal.SIG_IGN]  # as under nohup
    previous = {number: signal.signal(number, interrupt) for number in heeded}
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
            command()
    except (ModelError, OSError) as error:
        _say(error)
        return 1
    except KeyboardInterrupt:
        _say(f"stopped by {received.name}")
        with contextlib.suppress(OSError):  # the reader of a pipe may have had the signal too
            sys.stdout.flush()
        # Only death by the signal tells a shell to leave its loop.
        signal.signal(received, signal.SIG_DFL)
        signal.raise_signal(received)
        return 128 + received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    return 0


def _say(message: object) -> None:
    print(f"ml-ani: {message}", file=sys.stderr)
