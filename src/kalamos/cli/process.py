"""How the command starts in any locale, and how it ends when something goes wrong around it."""

import gc
import io
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress

from kalamos.text.errors import KalamosError


def prepare() -> None:
    # Under an ASCII or Latin locale, names and --text still come as UTF-8. macOS and Windows never get here.
    if sys.getfilesystemencoding() != "utf-8":
        with suppress(UnicodeDecodeError):  # they really are in the locale's encoding
            b" ".join(map(os.fsencode, sys.orig_argv)).decode()
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    # Results are many small objects without cycles, and looking for those so often takes a twentieth of the time.
    gc.set_threshold(50_000)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    # So that a draft is removed and the workers are stopped, as after Ctrl+C.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))


def run(command: Callable[[], object]) -> None:
    try:
        command()
    except KeyboardInterrupt:
        sys.exit(130)
    except KalamosError as error:
        _fail(str(error))
    except MemoryError:
        _fail("There is not enough memory for this text. Split it into smaller files.")
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.")


def _fail(message: str) -> None:
    with suppress(OSError):
        print(f"kalamos: {message}", file=sys.stderr)
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:  # Python would try again as it ends, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(2)
