"""The game commands, for Rotar."""

from functools import partial

from murmel_sim.common.commands.games import GameCommands
from murmel_sim.common.wording import counted
from rotar.cli.boards import BOARDS
from rotar.cli.human import Human
from rotar.game.bots import BOTS
from rotar.game.commentary import narrate, result
from rotar.game.record import begin, further_steps
from rotar.game.saves import encode_game, load_game
from rotar.render.saving import save
from rotar.render.tables import balance_data, balance_tables
from rotar.study.balance import balance


def game_commands(first: str | None = None) -> GameCommands:
    """``first`` is the colour that begins a new game."""
    return GameCommands(
        boards=BOARDS,
        bots=BOTS,
        person=Human,
        begin=partial(begin, first=first),
        further_steps=further_steps,
        aim=lambda board: f"Bring {counted(board.pieces, 'piece')} home to win",
        narrate=narrate,
        result=result,
        load=load_game,
        encode=encode_game,
        save=save,
        contest=balance,
        tables=balance_tables,
        data=balance_data,
    )
