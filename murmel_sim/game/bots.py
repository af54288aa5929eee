"""The bots, by name."""

from murmel_sim.common.tabletop.protocol import Chooser, random_bot
from murmel_sim.game.greedy import greedy
from murmel_sim.game.planner import planner
from murmel_sim.game.state import GameState

Bot = Chooser[GameState]

BOTS: dict[str, Bot] = {"random": random_bot, "greedy": greedy, "planner": planner}
