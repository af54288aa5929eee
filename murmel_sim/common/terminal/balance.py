"""`balance`."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from murmel_sim.common.files.outputs import REPORT_FORMATS, check_output
from murmel_sim.common.stats.tables import Table
from murmel_sim.common.tabletop.contest import Contest
from murmel_sim.common.tabletop.record import BoardT
from murmel_sim.common.tabletop.tables import contest_title
from murmel_sim.common.terminal import console
from murmel_sim.common.terminal.boards import BoardCommands
from murmel_sim.common.terminal.options import Seating

_Balance = TypeVar("_Balance", bound=Contest[Any, Any])


@dataclass(frozen=True)
class BalanceCommand(Generic[BoardT, _Balance]):
    """A game's `balance` command, built on its public ``balance`` and ``save``."""

    boards: BoardCommands[BoardT]
    balance: Callable[..., _Balance]
    save: Callable[[_Balance, Path], None]
    tables: Callable[[_Balance], list[Table]]
    data: Callable[[_Balance], dict[str, Any]]

    def run(
        self,
        seating: Seating,
        games: int,
        skill_games: int | None,
        jobs: int | None,
        output: Path | None,
        as_json: bool,
    ) -> None:
        board = self.boards.for_work(seating.board, seating.settings, output)
        if output:
            check_output(REPORT_FORMATS, output)
        typed = {"bots": seating.bots, "colors": seating.colors, "players": seating.players}
        given = {key: value for key, value in typed.items() if value is not None}
        with console.progress("Playing") as report:
            result = self.balance(
                board,
                games,
                skill_games=skill_games,
                seed=seating.seed,
                jobs=jobs,
                progress=report,
                **given,
            )
        heading = f"{board.name}: {contest_title(result)}"
        lead = [f"The board is {board._recipe()}.", *filter(None, [result.verdict]), ""]
        lead += [f"- {finding}" for finding in result.findings]
        text = console.Report(heading, self.tables(result), page="balance.html", lead=lead)
        console.tell(result, self.data(result) if as_json else text, self.save, output)
