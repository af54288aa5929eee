"""The time and the result of a search over colours alone: python -m benchmarks.colors [BOARD]

The search starts from colours in the order of the ramps. Exits with status 1 if it is too slow.
"""

import sys
import time
from itertools import cycle

import murmel_sim as ms
from benchmarks.measuring import report
from murmel_sim.common.tabletop.players import PLAYER_COLORS

TARGET = 120  # s
GOALS = {
    "vary": {"ramps.*.color": {"shuffle": True}},
    "goals": [{"measure": "game_unfairness", "at_most": "2%"}],
}


def in_order(board):
    values = {}
    for (name, planet), color in zip(
        sorted(board.planets.items(), key=lambda item: item[1].ramp), cycle(PLAYER_COLORS)
    ):
        values |= {f"planets.{name}.color": color, f"ramps.{planet.ramp}.color": color}
    return board.with_values(values)


def main():
    board = in_order(ms.load_board(*sys.argv[1:]))
    ms.sample_stops(board, 500, seed=0, jobs=2)  # compiles
    began = time.perf_counter()
    ms.tune(board, GOALS, generations=0, seed=1, jobs=2)
    judged = time.perf_counter()
    tuning = ms.tune(board, GOALS, seed=1, jobs=2)
    in_all = time.perf_counter() - judged
    search, (verdict,) = in_all - 2 * (judged - began), tuning.verdicts
    print(f"The largest gap from even wins: {verdict.before:.1%}, and then {verdict.after:.1%}")
    print(f"With both verdicts of 1,000 games: {in_all:.0f} s")
    return int(not report("The search", f"{search:.0f} s", f"{TARGET} s", search <= TARGET))


if __name__ == "__main__":
    sys.exit(main())
