"""The bots, by name."""

from collections.abc import Iterable
from dataclasses import dataclass

from murmel_sim.common.arguments import words
from murmel_sim.common.game import Chooser, random_bot
from murmel_sim.common.problems import InputError, printable, quote, unknown
from murmel_sim.game.greedy import greedy
from murmel_sim.game.planner import planner
from murmel_sim.game.state import GameState

Bot = Chooser[GameState]

HUMAN = "human"
BOTS: dict[str, Bot] = {"random": random_bot, "greedy": greedy, "planner": planner}


@dataclass(frozen=True)
class Player:
    name: str
    choose: Bot


def players_of(bots: str | Bot | Iterable[str | Bot]) -> list[Player]:
    wanted = words(bots) if isinstance(bots, str) else [bots] if callable(bots) else list(bots)
    if not wanted:
        raise InputError("bots: name at least one")
    players: list[Player] = []
    for bot in wanted:
        if isinstance(bot, str):
            if (name := bot.strip().casefold()) not in BOTS:
                raise InputError(f"bots: {unknown('bot', bot, BOTS)}")
            players.append(Player(name, BOTS[name]))
        elif callable(bot):
            players.append(Player(_own_name(bot, players), bot))
        else:
            raise InputError(f"bots: {quote(bot)} is neither a bot's name nor a function")
    return players


def seated(players: list[Player], seats: int) -> list[Player]:
    """One for each seat; they repeat if there are more seats."""
    if len(players) > seats:
        raise InputError(f"bots: {len(players)} are given for {seats} players")
    return [players[seat % len(players)] for seat in range(seats)]


def _own_name(bot: Bot, earlier: list[Player]) -> str:
    """Different bots get different names, so that their wins are counted apart."""
    for player in earlier:
        if player.choose is bot:
            return player.name
    name = printable(str(getattr(bot, "__name__", type(bot).__name__)))
    if name in (*BOTS, HUMAN, *(player.name for player in earlier)):
        return f"{name} {len(earlier) + 1}"
    return name
