"""A balance result as tables for people, as CSV and as JSON-ready data."""

import math
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from murmel_sim.common.intervals import Mean, Share, interval_text, percent
from murmel_sim.common.pages import Table
from murmel_sim.common.wording import counted
from murmel_sim.render.tables import as_text, share_data, write_csv
from murmel_sim.study.balance import Balance

_MEANS = {
    "turns": "Turns",
    "minutes": "Minutes, estimated",
    "idle_share": "Turns with nothing to do",
    "no_start_share": "Turns with no marble to start",
    "flights": "Flights",
    "pushes": "Pushes",
    "black_hole_visits": "Visits to the Black Hole",
    "exchanges": "Exchanges",
    "lead_changes": "Lead changes",
    "taps": "Flights that need a tap",
    "lost_marbles": "Marbles stuck or off the board",
}
_CSV_FIGURES = (
    "turns",
    "idle_turns",
    "turns_without_start",
    *list(_MEANS)[4:],
    "stranded",
    "timed_out",
)


def balance_tables(result: Balance) -> list[Table]:
    seats = enumerate(result.wins_by_seat, 1)
    endings = [("A player is stranded", result.stranded), ("Scoring dies out", result.timed_out)]
    if result.skill.total:
        endings.append(("Planner beats random", result.skill))
    means = result.means
    tables = [
        _shares("Wins by seat", ((f"seat {seat}", share) for seat, share in seats)),
        _shares("Wins by colour", result.wins_by_color.items()),
        _shares("Wins by bot", result.wins_by_bot.items() if len(set(result.bots)) > 1 else ()),
        _shares("Games in which", endings),
        Table(
            ("In a game", "mean", "95% interval"), [_mean_row(key, means[key]) for key in _MEANS]
        ),
        _shares("Chains of", ((counted(n, "start"), share) for n, share in result.chains.items())),
    ]
    return [table for table in tables if table.rows]


def balance_data(result: Balance) -> dict[str, Any]:
    by_seat, by_color, by_bot = result.wins_by_seat, result.wins_by_color, result.wins_by_bot
    means, chains = result.means, {str(n): share for n, share in result.chains.items()}
    totals = {"stranded": result.stranded, "timed_out": result.timed_out}
    groups = {"wins_by_color": by_color, "wins_by_bot": by_bot, "chains": chains}
    return {
        "board": result.board.name,
        "seed": result.seed,
        "games": result.games,
        "bots": list(result.bots),
        "wins": [share.count for share in by_seat],
        **{key: {name: s.count for name, s in group.items()} for key, group in groups.items()},
        "mean_turns": means["turns"].value,
        **{key: share.count for key, share in totals.items()},
        "skill_games": result.skill.total,
        "skill_wins": result.skill.count,
        "means": {name: _mean_data(mean) for name, mean in means.items()},
        "shares": {
            "wins": list(map(share_data, by_seat)),
            **{key: {n: share_data(s) for n, s in group.items()} for key, group in groups.items()},
            **{key: share_data(share) for key, share in totals.items()},
            "skill": share_data(result.skill),
        },
        "findings": result.findings,
    }


def write_balance_csv(result: Balance, path: Path) -> None:
    header = ("seed", "bots", "colors", "scores", "winners", "minutes", *_CSV_FIGURES)
    rows = (
        (
            tally.seed,
            as_text(",".join(tally.players)),
            ",".join(tally.colors),
            as_text(" ".join(map(str, tally.scores))),
            ",".join(tally.colors[seat] for seat in tally.winners),
            f"{tally.minutes:.1f}",
            *(int(getattr(tally, name)) for name in _CSV_FIGURES),
        )
        for tally in result._tallies
    )
    write_csv(path, ",".join(header), rows)


def _shares(title: str, shares: Iterable[tuple[str, Share]]) -> Table:
    rows: list[tuple[str, ...]] = [
        (
            name,
            f"{round(s.count, 1):,} of {s.total:,}",
            f"{percent(s.value)}%",
            f"{interval_text(s)}%",
        )
        for name, s in shares
    ]
    return Table((title, "count", "share", "95% interval"), rows)


def _mean_row(key: str, mean: Mean) -> tuple[str, ...]:
    scale, unit = (100, "%") if key.endswith("_share") else (1, "")
    digits = 2 if scale * mean.value < 10 else 1
    value, low, high = (f"{scale * x:.{digits}f}" for x in (mean.value, mean.low, mean.high))
    return (_MEANS[key], value + unit, "" if math.isnan(mean.low) else f"{low}–{high}{unit}")


def _mean_data(mean: Mean) -> dict[str, float | None]:
    return {key: None if math.isnan(x) else round(x, 6) for key, x in vars(mean).items()}
