"""What the package's commands share: options, and errors and warnings as the program prints them."""
import argparse
import signal
import sys
import warnings
from typing import Callable

from ._errors import Error

_INTERRUPTED = 128 + signal.SIGINT


def _override(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise argparse.ArgumentTypeError("write it as SECTION.KEY=VALUE, such as sensor.netd=0.05")
    return key.strip(), value


def add_scene_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--set", type=_override, action="append", default=[], metavar="KEY=VALUE",
                        help="any key of a scene file, such as sensor.netd=0.05")
    parser.add_argument("--threads", type=int, default=0, metavar="N", help="all cores unless given")


def run(work: Callable[[], object]) -> int:
    """Returns the exit status. SIGTERM counts as Ctrl-C, so that files are closed."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with warnings.catch_warnings():
        warnings.showwarning = lambda message, *where, **_: print(f"bolo: warning: {message}", file=sys.stderr)
        try:
            work()
        except (Error, ImportError, OSError) as error:
            print(f"bolo: {error}", file=sys.stderr)
            return 1
        except KeyboardInterrupt:
            return _INTERRUPTED
    return 0
