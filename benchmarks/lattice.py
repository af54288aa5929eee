"""A large board to load: a lattice like that of `murmel7`, with more rows and columns."""

from itertools import cycle, pairwise

import yaml

ACROSS, DOWN = 60, 85  # mm between neighbours
COLORS = ("red", "blue", "yellow", "green")


def lattice(murmel7, rows=14, columns=15):
    """The text of a board with the settings of that file. By default it has 217 ramps.

    Each coloured ramp has its planet, and each place forks to the two below it.
    """
    counts = [columns - 1, *(columns + row % 2 for row in range(rows))]
    counts.append(counts[-1] + 1)
    levels = [
        {f"r{row}-{k}": [ACROSS * (k - (count - 1) / 2), DOWN * row] for k in range(count)}
        for row, count in enumerate(counts)
    ]
    starts, *ramp_rows, compartments = levels
    ramps = {name: at for row in ramp_rows for name, at in row.items()}
    colors = dict(zip(ramps, cycle(COLORS)))
    parts = {
        "earth": {name: {"at": at} for name, at in starts.items()},
        "ramps": {name: {"at": at, "color": colors[name]} for name, at in ramps.items()},
        "planets": {f"p{name}": {"ramp": name, "color": colors[name]} for name in ramps},
        "milky_way": {name: {"at": at, "points": 1} for name, at in compartments.items()},
        "lanes": [
            [here, there]
            for upper, lower in pairwise(levels)
            for here, (x, _) in upper.items()
            for there, (x_below, _) in lower.items()
            if abs(x - x_below) < ACROSS
        ],
    }
    return yaml.safe_dump(yaml.safe_load(murmel7) | parts, default_flow_style=None, sort_keys=False)
