"""Who plays, and with which colour."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from murmel_sim.common.files.arguments import expect, whole_number, words
from murmel_sim.common.files.problems import InputError, printable, quote, unknown
from murmel_sim.common.tabletop.protocol import Chooser

HUMAN = "human"
PLAYER_COLORS = ("red", "blue", "yellow", "green")

_Bot = Chooser[Any]


@dataclass(frozen=True)
class Player:
    name: str
    choose: _Bot


def players_of(
    bots: str | _Bot | Iterable[str | _Bot], bundled: Mapping[str, _Bot]
) -> list[Player]:
    expect(bots, (Iterable, Callable), "a bot's name, a function, or a list of those")  # type: ignore[arg-type]
    wanted = words(bots) if isinstance(bots, str) else [bots] if callable(bots) else list(bots)
    if not wanted:
        raise InputError("bots: name at least one")
    players: list[Player] = []
    for bot in wanted:
        if isinstance(bot, str):
            if (name := bot.strip().casefold()) not in bundled:
                raise InputError(f"bots: {unknown('bot', bot, bundled)}")
            players.append(Player(name, bundled[name]))
        elif callable(bot):
            players.append(Player(_own_name(bot, players, bundled), bot))
        else:
            raise InputError(f"bots: {quote(bot)} is neither a bot's name nor a function")
    return players


def seated(players: list[Player], seats: int) -> list[Player]:
    """Return a player for each seat, repeating them if there are more seats."""
    check_room(players, seats)
    return [players[seat % len(players)] for seat in range(seats)]


def check_room(bots: Sequence[object], seats: int) -> None:
    if len(bots) > seats:
        raise InputError(f"bots: {len(bots)} are given for {seats} players")


def colors_typed(colors: Iterable[str] | None) -> list[str]:
    expect(colors or (), Iterable, "a list of colours")
    typed = words(colors) if isinstance(colors, str) else colors or ()
    chosen = [str(color).strip().casefold() for color in typed]
    for color in chosen:
        if color not in PLAYER_COLORS:
            raise InputError(f"colors: {unknown('colour', color, PLAYER_COLORS)}")
        if chosen.count(color) > 1:
            raise InputError(f"colors: two players cannot both be {color}")
    return chosen


def seat_count(players: int | None, colors: Sequence[str], bots: Sequence[object] = ()) -> int:
    """Return the checked number of seats; by default, enough for the colours and the bots."""
    wanted = max(len(colors), len(bots), 2) if players is None else players
    seats = whole_number("the number of players", wanted, 2, len(PLAYER_COLORS))
    if len(colors) > seats:
        raise InputError(f"colors: {len(colors)} colours are given for {seats} players")
    return seats


def _own_name(bot: _Bot, earlier: list[Player], bundled: Iterable[str]) -> str:
    """Return a name that no other bot has, so that its wins are counted apart."""
    for player in earlier:
        if player.choose is bot:
            return player.name
    name = printable(str(getattr(bot, "__name__", type(bot).__name__)))
    if name in (*bundled, HUMAN, *(player.name for player in earlier)):
        return f"{name} {len(earlier) + 1}"
    return name
