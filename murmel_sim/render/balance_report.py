"""A balance result as a page."""

from murmel_sim.common.drawing.report import chart_pictures
from murmel_sim.common.games.tables import contest_title
from murmel_sim.common.pages import in_frame, report_page
from murmel_sim.render.balance_plot import charts_of
from murmel_sim.render.board_drawing import RECONSTRUCTION
from murmel_sim.render.game_tables import balance_tables
from murmel_sim.study import game_tally
from murmel_sim.study.balance import Balance

_NOTES = (
    "Ranges and whiskers are 95% intervals. Bots move on a seat from game to game, and colours go "
    "through every order, so that many games keep the three effects apart. A shared win is split.",
    f"Minutes are an estimate, not a measurement: {game_tally.SECONDS_PER_TURN} s a turn, "
    f"{game_tally.SECONDS_PER_START} s a start and {game_tally.SECONDS_PER_EXCHANGE} s an "
    "exchange, plus the time that marbles roll.",
)


def balance_page(result: Balance) -> str:
    is_murmel7 = "murmel7" in result.board.name.casefold()
    return report_page(
        f"Balance of {result.board.name}",
        contest_title(result),
        result.findings,
        {},
        chart_pictures(charts_of(result)),
        balance_tables(result),
        (*_NOTES, RECONSTRUCTION) if is_murmel7 else _NOTES,
    )


def notebook_report(result: Balance) -> str:
    return in_frame(balance_page(result), contest_title(result))
