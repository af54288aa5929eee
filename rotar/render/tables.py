"""Solutions and balance results as tables for people and as JSON-ready data."""

from typing import Any

from murmel_sim.common.stats.intervals import Share, figure_data
from murmel_sim.common.stats.tables import Table
from murmel_sim.common.tabletop.tables import contest_data, contest_tables, mean_table
from rotar.board.board import track_of
from rotar.study.balance import Balance
from rotar.study.solution import POLICIES, Solution, quantile

_MEANS = {
    "rolls": "Rolls",
    "turns": "Turns",
    "minutes": "Minutes, estimated",
    "idle_share": "Turns without a move",
    "choice_share": "Rolls with a choice",
    "circle_share": "Rolls that move a caught piece",
    "captures": "Captures",
    "lucky_rings": "Moves onto lucky rings",
    "lead_changes": "Lead changes, by pieces home",
}
_QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9, 0.99)


def balance_tables(result: Balance) -> list[Table]:
    endings = [("Play is broken off", result.timed_out)] if result.timed_out.count else []
    return contest_tables(result, endings, mean_table(result.means, _MEANS))


def balance_data(result: Balance) -> dict[str, Any]:
    stranded = Share(sum(tally.stranded for tally in result._tallies), result.games)
    maps = {"stops": result.stops, "captures": result.captures}
    return contest_data(result, result.means, {"stranded": stranded}, {}) | {
        "mean_rolls": result.means["rolls"].value,
        **{
            key: {field: figure_data(m) for field, m in means.items()}
            for key, means in maps.items()
        },
        "findings": result.findings,
    }


def solution_title(solution: Solution) -> str:
    return f"One piece from A to F, with the policy '{solution.policy}' at C"


def solution_tables(solution: Solution) -> list[Table]:
    rolls, turns, track = solution.expected_rolls, solution.expected_turns, track_of(solution.board)
    policies: list[tuple[str, ...]] = [(p, f"{rolls[p]:.6f}", f"{turns[p]:.6f}") for p in POLICIES]
    spans = (solution.rolls_to_home, solution.turns_to_home)
    home_by = [(f"{share:.0%}", *(str(quantile(s, share)) for s in spans)) for share in _QUANTILES]
    circles: list[tuple[str, ...]] = [
        (f"sector {number}", f"{spent:.3f}", f"{solution.circle_turns[number]:.3f}")
        for number, spent in enumerate(solution.circle_rolls)
    ]
    sectors, first = range(len(track.sectors)), track.sectors[0]
    visits = [
        (field[1:], *(f"{solution.visits[f'{k}{field[1:]}']:.3f}" for k in sectors))
        for field in (*first.brown, *first.barrier)
    ]
    return [
        Table(("A 3 from C goes to the clover", "expected rolls", "expected turns"), policies),
        Table(("Chance of being home", "by roll", "by turn"), home_by),
        Table(("Spent in a barrier circle", "rolls", "turns"), circles),
        Table(("Visits, by sector", *map(str, sectors)), visits),
    ]


def solution_data(solution: Solution) -> dict[str, Any]:
    return vars(solution) | {"board": solution.board.name, "findings": solution.findings}
