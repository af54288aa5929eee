"""A contest as tables for people and as JSON-ready data."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from murmel_sim.common.files.wording import counted, listed
from murmel_sim.common.stats.intervals import Mean, Share, figure_data
from murmel_sim.common.stats.tables import Table, share_table
from murmel_sim.common.tabletop.contest import Contest


def contest_title(result: Contest[Any, Any]) -> str:
    return games_title(result.games, result.bots, result.seed)


def games_title(games: int, bots: Sequence[str], seed: int) -> str:
    players = f"{len(bots)} {bots[0]} bots" if len(set(bots)) == 1 else listed(bots)
    return f"{counted(games, 'game')} of {players}, seed {seed}"


def contest_tables(
    result: Contest[Any, Any], endings: Sequence[tuple[str, Share]], *more: Table
) -> list[Table]:
    seats = enumerate(result.wins_by_seat, 1)
    skill = [("Planner beats random", result.skill)] if result.skill.total else []
    by_bot = result.wins_by_bot if len(set(result.bots)) > 1 else {}
    tables = [
        share_table("Wins by seat", ((f"seat {seat}", share) for seat, share in seats)),
        share_table("Wins by colour", result.wins_by_color.items()),
        share_table("Wins by bot", by_bot.items()),
        share_table("Games in which", [*endings, *skill]),
        *more,
    ]
    return [table for table in tables if table.rows]


def contest_data(
    result: Contest[Any, Any],
    means: Mapping[str, Mean],
    totals: Mapping[str, Share],
    groups: Mapping[str, Mapping[str, Share]],
) -> dict[str, Any]:
    by_seat, totals = result.wins_by_seat, {**totals, "timed_out": result.timed_out}
    groups = {"wins_by_color": result.wins_by_color, "wins_by_bot": result.wins_by_bot, **groups}
    return {
        "board": result.board.name,
        "file": result.board._origin.source or None,
        "set": result.board._settings,
        "seed": result.seed,
        "games": result.games,
        "bots": list(result.bots),
        "wins": [share.count for share in by_seat],
        **{key: {name: s.count for name, s in group.items()} for key, group in groups.items()},
        "mean_turns": means["turns"].value,
        **{key: share.count for key, share in totals.items()},
        "skill_games": result.skill.total,
        "skill_wins": result.skill.count,
        "means": {name: figure_data(mean) for name, mean in means.items()},
        "shares": {
            "wins": list(map(figure_data, by_seat)),
            **{key: {n: figure_data(s) for n, s in group.items()} for key, group in groups.items()},
            **{key: figure_data(share) for key, share in totals.items()},
            "skill": figure_data(result.skill),
        },
    }


def mean_table(means: Mapping[str, Mean], labels: Mapping[str, str]) -> Table:
    rows = [_mean_row(key, label, means[key]) for key, label in labels.items()]
    return Table(("In a game", "mean", "95% interval"), rows)


def _mean_row(key: str, label: str, mean: Mean) -> tuple[str, ...]:
    scale, unit = (100, "%") if key.endswith("_share") else (1, "")
    digits = 2 if scale * mean.value < 10 else 1
    value, low, high = (f"{scale * x:.{digits}f}" for x in (mean.value, mean.low, mean.high))
    return (label, value + unit, "" if math.isnan(mean.low) else f"{low}–{high}{unit}")
