"""Compile the flight loop once, and keep it on disk."""

import hashlib
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core import event

from murmel_sim.physics import loop
from murmel_sim.physics.kernel import JIT_OPTIONS

_lock = threading.Lock()
_compiled: Callable[..., int] | None = None


def compiled_loop(*example_arguments: Any) -> Callable[..., int]:
    """`loop.fly_many`, compiled for arguments of these types and no others."""
    global _compiled
    with _lock:
        if _compiled is None:
            _compiled = _compile(tuple(map(numba.typeof, example_arguments)))
        return _compiled


def _compile(signature: tuple[Any, ...]) -> Callable[..., int]:
    # numba would not notice an edit to a function in another file, but it does key its cache on
    # the variables that a function closes over.
    sources = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
    digest = int.from_bytes(hashlib.sha256(sources).digest()[:7], "big")

    def fly_many(w: Any, initial: Any, starts: Any, first: int, outcomes: Any, samples: Any) -> int:
        _ = digest
        return loop.fly_many(w, initial, starts, first, outcomes, samples)

    dispatcher = numba.njit(nogil=True, **JIT_OPTIONS)(fly_many)
    try:
        dispatcher.enable_caching()
        afterwards = "once; it is cached for later runs"
    except RuntimeError:
        afterwards = "for this run; set NUMBA_CACHE_DIR to a writable folder to keep it"
    with event.install_listener("numba:compile", _Announcer(afterwards)):
        dispatcher.compile(signature)
    dispatcher.disable_compile()
    compiled: Callable[..., int] = dispatcher
    return compiled


class _Announcer(event.Listener):  # type: ignore[misc]
    """Hears of real compiles only, not of loads from the cache."""

    def __init__(self, afterwards: str) -> None:
        self._message = f"Compiling the flight loop {afterwards}. This takes about half a minute."

    def on_start(self, _: Any) -> None:
        if self._message:
            print(self._message, file=sys.stderr, flush=True)
            self._message = ""

    def on_end(self, _: Any) -> None:
        pass
