"""The game commands, for Rotar."""

from murmel_sim.common.terminal.balance import BalanceCommand
from murmel_sim.common.terminal.play import PlayCommands
from rotar.cli.boards import BOARDS
from rotar.cli.human import Human
from rotar.game.record import Game
from rotar.render.saving import save
from rotar.render.tables import balance_data, balance_tables
from rotar.study.balance import balance

PLAY = PlayCommands(BOARDS, Game, Human)
BALANCE = BalanceCommand(BOARDS, balance, save, balance_tables, balance_data)
