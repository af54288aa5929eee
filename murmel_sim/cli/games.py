"""The game commands, for Murmel7."""

from murmel_sim.cli.boards import BOARDS
from murmel_sim.cli.human import Human
from murmel_sim.common.terminal.balance import BalanceCommand
from murmel_sim.common.terminal.play import PlayCommands
from murmel_sim.game.record import Game
from murmel_sim.render.saving import save
from murmel_sim.render.tables.balance import balance_data, balance_tables
from murmel_sim.study.balance import balance

PLAY = PlayCommands(BOARDS, Game, Human)
BALANCE = BalanceCommand(BOARDS, balance, save, balance_tables, balance_data)
