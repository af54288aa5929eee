"""Rotar's rolls a second beside LUDOpy's, and the planner's skill: python -m benchmarks.rotar_games

Exits with status 1 if a target is missed.
"""

import statistics
import sys
import time
from random import Random

import ludopy

import rotar
from benchmarks.measuring import report, seconds

ROUNDS = 25
SEED = 7


def ludo_rolls(seed):
    """One game of four random players. Like ours, it keeps its history."""
    game, rng, rolls, is_won = ludopy.Game(), Random(seed), 0, False
    while not is_won:
        (_, movable, *_), _ = game.get_observation()
        is_won = game.answer_observation(rng.choice(movable) if len(movable) else -1)[-1]
        rolls += 1
    return rolls


def ludo_rate(seeds):
    start = time.perf_counter()
    return sum(map(ludo_rolls, seeds)) / (time.perf_counter() - start)


def rotar_rate(board, seeds):
    def play(seed):
        return rotar.play(board, "random", players=4, seed=seed)

    spent = sum(seconds(play, seed) for seed in seeds)
    # The same games again, so that counting their rolls is not timed.
    return sum(type(a) is rotar.Roll for seed in seeds for a in play(seed).actions) / spent


def main():
    board = rotar.load_board()
    # The two take short turns, to share the same noise.
    rates = [
        (ludo_rate(range(3 * k, 3 * k + 3)), rotar_rate(board, range(20 * k, 20 * k + 20)))
        for k in range(ROUNDS)
    ]
    ludo, ours = map(statistics.median, zip(*rates, strict=True))
    ratio = statistics.median(ours / ludo for ludo, ours in rates)
    print(f"Rolls a second on one core: LUDOpy {ludo:,.0f}, Rotar {ours:,.0f}")
    results = [report("Rotar against LUDOpy", f"{ratio:.1f} x", "8 x", ratio >= 8)]

    def planner_wins(rival):
        result = rotar.balance(board, 1000, bots=["planner", rival], skill_games=0, seed=SEED)
        return result.wins_by_bot["planner"]

    wins = planner_wins("random")
    results.append(report("Planner against random", str(wins), "70%", wins.value >= 0.7))
    print(f"Planner against greedy: {planner_wins('greedy')}")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
