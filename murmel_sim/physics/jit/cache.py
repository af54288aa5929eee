"""Compile the flight loop once, and keep it on disk."""

import contextlib
import gzip
import hashlib
import pickle
import sys
import threading
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, cast

import numba
from numba.core import caching, ccallback, event, serialize
from numba.core.runtime import rtsys

from murmel_sim.common.files.problems import InputError
from murmel_sim.common.files.safe_write import make_folder, replacing
from murmel_sim.physics.jit.kernel import JIT_OPTIONS

# Kernels and their constants may be in any file below it.
SOURCES = Path(__file__).parent.parent

_lock = threading.Lock()
_compiled: dict[Callable[..., bool], Callable[..., bool]] = {}
_owners: list[Any] = []  # Compiled code lives as long as these do.


def compiled(loop: Callable[..., bool], *example_arguments: Any) -> Callable[..., bool]:
    """The loop with all its kernels, compiled for arguments of these types.

    It does not check them, as that would take longer than a short flight.
    """
    with _lock:
        if loop not in _compiled:
            _compiled[loop] = _compile(loop, tuple(map(numba.typeof, example_arguments)))
        return _compiled[loop]


@cache
def compiled_callback(function: Callable[[int, int, int], None]) -> int:
    """The address of this function, compiled for C to call with three pointers."""
    signature = ((numba.intp,) * 3, numba.void)
    callback: Any = ccallback.CFunc(function, signature, locals={}, options=JIT_OPTIONS)
    with contextlib.suppress(RuntimeError):  # No folder is writable, which the loop will say.
        callback._cache = _Cache(function)
    callback.compile()
    _owners.append(callback)
    return int(callback.address)


def _compile(loop: Callable[..., bool], signature: tuple[Any, ...]) -> Callable[..., bool]:
    dispatcher = numba.njit(nogil=True, **JIT_OPTIONS)(loop)
    try:
        dispatcher._cache = _Cache(loop)
        afterwards = "once; it is cached for later runs"
    except RuntimeError:
        afterwards = "for this run; set NUMBA_CACHE_DIR to a writable folder to keep it"
    with event.install_listener("numba:compile", _Announcer(afterwards)):
        entry = dispatcher.compile(signature)
    _owners.append(dispatcher)
    return cast(Callable[..., bool], entry)


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    """Before it loads code, numba's own imports all that it can compile, and SciPy with that."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _CacheFiles(Path(self.cache_path))

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # Loaded code may call numba's runtime.
        return self._load_overload(signature, context)


class _CacheFiles:
    """A file with a checksum for each version of the loop, in place of numba's index.

    numba notices no edit outside the function's own file, fails for ever on a damaged index, and
    after a failed write lets the index name another version's code.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._sources = b"".join(map(Path.read_bytes, sorted(SOURCES.rglob("*.py"))))

    def load(self, key: object) -> Any:
        """None if the file is missing or damaged, so that numba compiles."""
        try:
            return pickle.loads(gzip.decompress(self._path(key).read_bytes()))
        except (OSError, EOFError, zlib.error):
            return None

    def save(self, key: object, code: object) -> None:
        try:
            make_folder(self._folder)
            with replacing(self._path(key)) as temporary:
                temporary.write_bytes(gzip.compress(serialize.dumps(code), 1))
        except InputError as error:
            print(f"The next run will compile again: {error}", file=sys.stderr)

    def _path(self, key: object) -> Path:
        """numba's ``key`` holds the arguments' types and the processor."""
        version = f"{key}{numba.__version__}{sys.version}".encode() + self._sources
        return self._folder / f"flight-loop-{hashlib.sha256(version).hexdigest()[:16]}.nbc"


class _Announcer(event.Listener):  # type: ignore[misc]
    """Hears of real compiles only, not of loads from the cache."""

    def __init__(self, afterwards: str) -> None:
        self._message = f"Compiling the flight loop {afterwards}. This takes some 20 seconds."

    def on_start(self, _: Any) -> None:
        if self._message:
            print(self._message, file=sys.stderr, flush=True)
            self._message = ""

    def on_end(self, _: Any) -> None:
        pass
