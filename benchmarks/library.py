"""Games drawn from the library of flights, against real ones: python -m benchmarks.library

Exits with status 1 if a target is missed.
"""

import sys
import time

import murmel_sim as ms
from benchmarks.measuring import report
from murmel_sim.study.drawn_games import drawn_balance

REAL_GAMES, DRAWN_GAMES, TURN = 2000, 6000, 1000


def figures_of(contest):
    means = {name: contest.means[name] for name in ("turns", "minutes", "pushes")}
    seats = {f"wins of seat {k}": share for k, share in enumerate(contest.wins_by_seat, 1)}
    return means | seats | {f"wins of {c}": share for c, share in contest.wins_by_color.items()}


def games_a_second(board, seed):
    began = time.process_time()
    drawn_balance(board, TURN, seed=seed, jobs=1)
    return TURN / (time.process_time() - began)


def main():
    board = ms.load_board("murmel7")
    paces = [games_a_second(board, seed) for seed in range(1, 6)]
    print(f"Games a second on one core, {TURN} at a time:", *(f"{pace:.0f}" for pace in paces))
    pace = games_a_second(board, 5)
    results = [report("Games with no new flight", f"{pace:.0f} a second", "300", pace >= 300)]

    drawn = figures_of(drawn_balance(board, DRAWN_GAMES, seed=10, jobs=1))
    real = figures_of(ms.balance(board, REAL_GAMES, skill_games=0, seed=11))
    print(f"{DRAWN_GAMES} drawn games, against {REAL_GAMES} real ones:")
    for name, ours in drawn.items():
        overlap = ours.low <= real[name].high and real[name].low <= ours.high
        results.append(report(name, str(ours), f"{real[name]}  ", overlap))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
