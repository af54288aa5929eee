"""Murmel7's games a second, and the planner's skill: python -m benchmarks.games [--games N]

Exits with status 1 if a target is missed.
"""

import argparse
import sys

import murmel_sim as ms
from benchmarks.measuring import report, seconds

SEED = 7


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    games, board = parser.parse_args().games, ms.load_board("murmel7")

    def play(count, bots="greedy", jobs=2):
        return ms.balance(board, count, bots=bots, skill_games=0, seed=SEED, jobs=jobs)

    play(8)  # compiles, and builds both Spaces
    few = max(games // 5, 1)
    one, two = few / seconds(play, few, jobs=1), games / seconds(play, games)
    print(f"Four-player greedy games a second: one core {one:.1f}, two cores {two:.1f}")
    results = [
        report("1,000 games on two cores", f"{1000 / two:.0f} s", "180 s", two >= 1000 / 180)
    ]

    wins = play(games, "planner,random").wins_by_bot["planner"]
    results.append(report("Planner against random", str(wins), "70%", wins.value >= 0.7))
    wins = play(games, "planner,greedy").wins_by_bot["planner"]
    results.append(report("Planner against greedy", str(wins), "low > 50%", wins.low > 0.5))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
