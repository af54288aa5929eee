"""The skill of Murmel7's planner: python -m benchmarks.planner [--games N]

Exits with status 1 if a target is missed.
"""

import argparse
import sys

import murmel_sim as ms
from benchmarks.measuring import report

SEED = 7


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    games, board = parser.parse_args().games, ms.load_board("murmel7")

    def wins_against(bot):
        contest = ms.balance(board, games, bots=["planner", bot], skill_games=0, seed=SEED)
        return contest.wins_by_bot["planner"]

    wins = wins_against("random")
    results = [report("Planner against random", str(wins), "70%", wins.value >= 0.7)]
    wins = wins_against("greedy")
    results.append(report("Planner against greedy", str(wins), "60-85%", 0.6 <= wins.value <= 0.85))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
