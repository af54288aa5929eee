import io
import os
import shutil
import subprocess
import sys
import warnings
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

import murmel_sim as ms
from murmel_sim.physics.experiment import record_flight
from murmel_sim.physics.placing import plan_flights

G = 9810.0
RIG = Path(__file__).parent / "boards" / "rig.yaml"
CHOICE = RIG.with_name("choice.yaml")
STARTER = RIG.with_name("starter.yaml")
FLICKED = RIG.with_name("murmel7.yaml")
STEERED = RIG.with_name("steered.yaml")
ELBOW = RIG.with_name("elbow.yaml")
REBOUND = RIG.with_name("rebound.yaml")
PLAYTHROUGHS = Path(__file__).parent / "game" / "playthroughs"
MURMEL = [sys.executable, "-m", "murmel_sim"]

SMALL = """\
name: Café
tilt: 3
earth:
  start: {at: [0, 0]}
ramps:
  a1:
    at: [0, 60]
    color: red
    depth: 2.5
  a2: {at: [0, 120], color: blue}
milky_way:
  end: {at: [0, 200], points: 1}
lanes:
  - [start, a1, a2, end]
"""

# A name that is markup, TeX and a spreadsheet formula at once.
HOSTILE = "=</script><b>$\\x$ & [red]"


def rig(**values):
    """The test rig. `floor__bounce=0` sets `floor.bounce`."""
    return ms.load_board(RIG).with_values({k.replace("__", "."): v for k, v in values.items()})


def open_lane(**values):
    """The rig with its pocket out of the way, 2.9 m down."""
    return rig(ramps__pocket__at__y=2900, milky_way__end__at__y=3000, **values)


def steady(speed):
    """MuJoCo: this rig holds launches below 175 mm/s at 2.5 mm deep, and below 238 at 3 mm."""
    return rig(hand__speed=speed, floor__rolling_resistance=0.001, milky_way__end__at__y=60)


def frame_at(flight, time):
    return int(np.searchsorted(flight.times, time - 1e-9))


def fly_plainly(board, start=None, resting=None, seed=0, flight=0, **options):
    """The recording of a flight that takes no shortcut."""
    experiment = plan_flights(board, start, resting, seed, **options)
    return record_flight(replace(experiment, is_plain=True), flight)


def kinds(flight, marble=None):
    return [type(e).__name__ for e in flight.events if marble in (None, e.marble)]


def program(*names):
    """A program's path. The test is skipped without it, but never in CI."""
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{names[0]} is not installed")
    return path


def run(program, line, *more, status=0, typed="", **environment):
    """Runs a command in this process. Another environment or script takes one of its own."""
    words = [*line.split(), *map(str, more)]
    if environment or "-m" not in program:
        options = {"input": typed, "env": os.environ | environment, "text": True}
        result = subprocess.run([*program, *words], capture_output=True, **options)
    else:
        result = _run_here(program[-1], words, typed)
    assert result.returncode == status, result.stderr
    assert "Traceback" not in result.stderr
    return result


def _run_here(package, words, typed):
    keys, out, err = io.StringIO(typed), io.StringIO(), io.StringIO()
    with (
        patch.multiple(sys, argv=[package, *words], stdin=keys, stdout=out, stderr=err),
        patch("signal.signal"),
        warnings.catch_warnings(),
        pytest.raises(SystemExit) as end,
    ):
        import_module(f"{package}.cli.main").main()
    return subprocess.CompletedProcess(words, end.value.code or 0, out.getvalue(), err.getvalue())


murmel = partial(run, MURMEL)
