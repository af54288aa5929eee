"""The game commands, for Murmel7."""

from murmel_sim.cli.boards import BOARDS
from murmel_sim.cli.human import Human
from murmel_sim.common.commands.games import GameCommands
from murmel_sim.common.wording import counted
from murmel_sim.game.bots import BOTS
from murmel_sim.game.commentary import narrate, result
from murmel_sim.game.record import begin, further_steps
from murmel_sim.game.saves import encode_game, load_game
from murmel_sim.render.game_tables import balance_data, balance_tables
from murmel_sim.render.saving import save
from murmel_sim.study.balance import balance

GAMES = GameCommands(
    boards=BOARDS,
    bots=BOTS,
    person=Human,
    begin=begin,
    further_steps=further_steps,
    aim=lambda board: f"{counted(board.rules.points_to_win, 'point')} to win",
    narrate=narrate,
    result=result,
    load=load_game,
    encode=encode_game,
    save=save,
    contest=balance,
    tables=balance_tables,
    data=balance_data,
)
