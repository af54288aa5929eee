"""The pendulum of docs/python.md, run as it is printed there."""

import math
import re
from pathlib import Path

import pytest
from helpers import G

PAGE = Path(__file__).parents[1] / "docs" / "python.md"


def test_the_pendulum_swings_as_high_as_momentum_and_energy_say():
    section = PAGE.read_text(encoding="utf-8").split("### A pendulum of your own")[1]
    names = {}
    exec(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], names)

    marble, bob, bounce, rod, gravity = 5.4, 20, 0.9, 100, G * math.sin(math.radians(10))
    bob_speed = (1 + bounce) * marble / (marble + bob) * names["speed"]
    swing = math.degrees(math.acos(1 - bob_speed**2 / (2 * gravity * rod)))
    assert names["impulses"] == [pytest.approx(bob * bob_speed, rel=0.01)]
    assert names["swing"] == pytest.approx(swing, rel=0.01)
