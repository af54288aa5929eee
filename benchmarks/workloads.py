"""The work that `speed` times. Nearly all uses only the public API, and so runs at any commit.

As a program, it reads a call as a line of JSON, and answers with that call's figure. Work on one
core is timed by the processor time that it takes, which other programs disturb less.
"""

import json
import os
import pkgutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path

import murmel_sim as ms

MURMEL = [sys.executable, "-m", "murmel_sim"]

loaded = cache(ms.load_board)


def flights(seed, board, count, cores=None, **options):
    """Flights a second."""
    board, clock = loaded(board), _clock(cores)
    began = clock()
    ms.sample_stops(board, count, seed=seed, jobs=cores or 1, **options)
    return count / (clock() - began)


def games(seed, board, count, cores=None):
    """Games of four greedy bots a second."""
    board, clock = loaded(board), _clock(cores)
    began = clock()
    ms.balance(board, count, skill_games=0, seed=seed, jobs=cores or 1)
    return count / (clock() - began)


def builds(seed, board, count, flights):
    """Seconds to fly so many builds, or else the board as drawn."""
    from murmel_sim.study.builds import builds_of

    ms.sample_stops(board := loaded(board), 1)  # to warm up
    ranges, began = builds_of(board, {}), time.process_time()
    for number in range(count or 1):
        built = board.with_values(ranges.draw(seed, number)) if count else board
        ms.sample_stops(built, flights, seed=seed, jobs=1)
    return time.process_time() - began


def pour(seed, board, marbles):
    """Milliseconds for a simulated second."""
    ms.sample_stops(loaded(board), 1, seed=seed, marbles=30)  # to warm up
    began = time.process_time()
    stops = ms.sample_stops(loaded(board), 1, seed=seed, marbles=marbles, jobs=1)
    return 1000 * (time.process_time() - began) / stops.seconds.value


def checking(seed, board):
    """Seconds to read a file and find its errors and warnings."""
    began = time.process_time()
    if warnings := ms.load_board(board).warnings:
        raise ValueError(f"the board is meant to be sound: {warnings[0]}")
    return time.process_time() - began


def first_picture(seed, board):
    """Seconds from starting `murmel demo` with empty caches to its first finished file."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, began = Path(scratch, "demo"), time.perf_counter()
        command = [*MURMEL, "demo", board, "--seed", str(seed), "-o", folder]
        with subprocess.Popen(command, env=_freshly_installed(scratch), **_QUIET) as demo:
            while not any(folder.glob("[!.]*")):
                if demo.poll() is not None:
                    raise subprocess.CalledProcessError(demo.returncode, command)
                time.sleep(0.02)
            demo.kill()
            return time.perf_counter() - began


def compiling(seed, board):
    """Seconds by which the first `murmel fly` takes longer than the second."""
    with tempfile.TemporaryDirectory() as scratch:
        words, environment = ("fly", board, "--seed", str(seed)), _freshly_installed(scratch)
        return _seconds_of(words, environment) - _seconds_of(words, environment)


def one_flight(seed, board):
    """Seconds for `murmel fly`."""
    return _seconds_of(["fly", board, "--seed", str(seed)])


def help_text(seed):
    """Seconds for `murmel --help`."""
    return _seconds_of(["--help"])


def memory(seed, board, count):
    """The peak megabytes of `murmel stops`, plot included. It needs Linux or macOS."""
    _seconds_of(("fly", board))  # Or the compiler's memory might be measured.
    with tempfile.TemporaryDirectory() as scratch:
        options = ["-n", str(count), "--seed", str(seed), "-o", Path(scratch, "stops.png")]
        # A process counts its parent's memory as its own first peak, so a small one starts it.
        peak = subprocess.check_output(
            [sys.executable, "-c", _PEAK_OF_CHILD, *MURMEL, "stops", board, *options]
        )
    return int(peak) * (1 if sys.platform == "darwin" else 1024) / 1e6


_QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
_PEAK_OF_CHILD = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def _clock(cores):
    """Numbers of cores can be compared only by the time that passes."""
    return time.perf_counter if cores else time.process_time


def _freshly_installed(scratch):
    """An environment in which neither numba nor matplotlib has a cache, and no browser opens."""
    screens = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")
    kept = {name: value for name, value in os.environ.items() if name not in screens}
    return kept | {"NUMBA_CACHE_DIR": scratch, "MPLCONFIGDIR": scratch}


def _seconds_of(words, environment=None):
    began = time.perf_counter()
    subprocess.run([*MURMEL, *words], env=environment, check=True, **_QUIET)
    return time.perf_counter() - began


if __name__ == "__main__":
    for line in sys.stdin:
        name, arguments = json.loads(line)
        work = pkgutil.resolve_name(name) if ":" in name else globals()[name]
        print(work(**arguments), flush=True)
