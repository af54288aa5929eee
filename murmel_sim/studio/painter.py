"""Draw boards in a process of its own: matplotlib would hold the GIL, and so the first shares."""

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from threading import Lock

from murmel_sim.common.drawing.canvas import Backdrop
from murmel_sim.common.drawing.player import backdrop_svg
from murmel_sim.common.files.pipes import until_the_pipe_breaks
from murmel_sim.common.files.problems import InputError

# Windows has no sessions, and sends Ctrl-C to the painter too. So it ignores that, before the
# slow imports.
_PROGRAM = f"""
import signal
signal.signal(signal.SIGINT, signal.SIG_IGN)
from {__name__} import paint_until_the_end
paint_until_the_end()
"""


class Painter:
    """The drawing process. It ends with its input, so it cannot outlive the studio."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> subprocess.Popen[bytes]:
        if self._process is None or self._process.poll() is not None:
            self.close()
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-c", _PROGRAM],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
                start_new_session=True,  # out of Ctrl-C's reach
            )
        return self._process

    def svg(self, board: Backdrop) -> bytes:
        with self._lock:
            process = self.start()
            assert process.stdin
            assert process.stdout
            try:
                process.stdin.write(pickle.dumps(board))
                process.stdin.flush()
                return bytes(pickle.load(process.stdout))
            except (OSError, EOFError, pickle.UnpicklingError):
                self.close()
                raise InputError("The board could not be drawn; see the terminal.") from None

    def close(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.kill()


def paint_until_the_end() -> None:
    with suppress(EOFError, pickle.UnpicklingError), until_the_pipe_breaks():
        while True:
            pickle.dump(backdrop_svg(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
            sys.stdout.buffer.flush()
    os._exit(0)  # Python would try again to flush a broken pipe, and complain.
