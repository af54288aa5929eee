"""Solutions and balance results as figures and pages."""

from functools import partial

from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, ScalarFormatter

from murmel_sim.common.drawing import theme
from murmel_sim.common.drawing.charts import style_chart
from murmel_sim.common.files.problems import InputError, unknown
from murmel_sim.common.tabletop import report
from rotar.render import tables
from rotar.render.board_drawing import RECONSTRUCTION
from rotar.render.heat_map import draw_heat
from rotar.study.balance import Balance
from rotar.study.game_tally import SECONDS_PER_ROLL
from rotar.study.solution import Solution, quantile

_BALANCE_NOTES = (
    "Ranges and whiskers are 95% intervals. Seat 1 begins. Bots move on a seat from game to game, "
    "and the colours begin in turn. A colour stands for a place at the board.",
    f"Minutes are an estimate, not a measurement: {SECONDS_PER_ROLL} s for a roll and its move.",
)
_SOLUTION_NOTES = (
    "The figures are exact, for a piece that starts in sector 0 and meets no other. Rolls that "
    "cannot be played count, and so does the finishing turn. A visit is a move that ends there.",
)
_HEATS = {"stops": "Where pieces stop", "captures": "Where pieces are captured"}


def plot_balance(result: Balance, ax: Axes | None, heat: str) -> Axes:
    if heat not in _HEATS:
        raise InputError(unknown("heat map", str(heat), _HEATS))
    if ax is None:
        return balance_report(result).figure()
    balance_report(result).maps[_HEATS[heat]](ax)
    return ax


def plot_solution(solution: Solution, ax: Axes | None) -> Axes:
    if ax is None:
        return solution_report(solution).figure()
    _draw_visits(solution, ax)
    return ax


def balance_report(result: Balance) -> report.Contents:
    def heat_map(name: str, ax: Axes) -> None:
        values = {field: mean.value for field, mean in getattr(result, name).items()}
        draw_heat(result.board, values, f"{name} in a game", ax)

    charts = report.win_charts(result)
    charts["Rolls in a game"] = partial(report.draw_histogram, [t.rolls for t in result._tallies])
    charts["Lead changes in a game"] = partial(report.draw_lead_changes, result)
    return report.Contents(
        title=f"Balance of {result.board.name}",
        subtitle=report.contest_subtitle(result),
        maps={title: partial(heat_map, name) for name, title in _HEATS.items()},
        charts=charts,
        tables=tables.balance_tables(result),
        findings=result.findings,
        notes=(*_BALANCE_NOTES, RECONSTRUCTION),
    )


def solution_report(solution: Solution) -> report.Contents:
    return report.Contents(
        title=f"Solution of {solution.board.name}",
        subtitle=tables.solution_title(solution),
        maps={"Where the piece stops": partial(_draw_visits, solution)},
        charts={
            "Rolls to get home": partial(_draw_chances, solution.rolls_to_home),
            "Turns to get home": partial(_draw_chances, solution.turns_to_home),
            "Rolls in each barrier circle": partial(_draw_circles, solution.circle_rolls),
        },
        tables=tables.solution_tables(solution),
        findings=solution.findings,
        notes=(*_SOLUTION_NOTES, RECONSTRUCTION),
    )


def _draw_visits(solution: Solution, ax: Axes) -> None:
    draw_heat(solution.board, solution.visits, "visits by one red piece", ax)


def _draw_chances(chances: dict[int, float], ax: Axes) -> None:
    shown = range(1, quantile(chances, 0.998) + 1)
    ax.bar(shown, [chances[number] for number in shown], 0.8, color=theme.ACCENT, zorder=2)
    ax.set_xlim(0, shown[-1] + 1)
    ax.xaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10], integer=True))
    style_chart(ax)


def _draw_circles(rolls: tuple[float, ...], ax: Axes) -> None:
    names = [f"{'sector ' * (len(rolls) < 6)}{number}" for number in range(len(rolls))]
    bars = ax.bar(names, rolls, 0.68, color=theme.ACCENT, zorder=2)
    ax.bar_label(bars, fmt="%.2f", color=theme.TEXT, size=8.5, padding=3)
    ax.set_ylim(0, 1.15 * max(rolls))
    style_chart(ax)
    ax.yaxis.set_major_formatter(ScalarFormatter())
