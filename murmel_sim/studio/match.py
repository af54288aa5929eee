"""The game of one kind that is being played, and its save."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from threading import RLock
from typing import Any, Generic

from murmel_sim.common.drawing.canvas import Backdrop
from murmel_sim.common.drawing.player import scene_data
from murmel_sim.common.files.file_versions import ConflictError
from murmel_sim.common.files.problems import InputError, Problem, quote, unknown
from murmel_sim.common.files.safe_write import unused_path
from murmel_sim.common.files.wording import sentence
from murmel_sim.common.tabletop.players import HUMAN
from murmel_sim.common.tabletop.record import (
    ActionT,
    AnyRecord,
    BoardT,
    StateT,
    begins_turn,
    continues,
    extended,
)
from murmel_sim.common.tabletop.shared_save import SharedSave
from murmel_sim.common.terminal.dialogue import Dialogue
from murmel_sim.common.terminal.play import PlayCommands
from murmel_sim.studio.offers import Offer


@dataclass(frozen=True)
class Playable(Generic[BoardT, StateT, ActionT]):
    """A game as the studio offers it. ``commands`` are the terminal's, so saves come out the same.

    ``look`` is whatever in a position changes the board's picture.
    """

    title: str
    commands: PlayCommands[BoardT, StateT, ActionT]
    offer: Callable[[StateT], Offer | None]
    look: Callable[[StateT], object]


class Match:
    """A game in the studio. Each answer has a scene of what just happened, and how it stands."""

    def __init__(self, playable: Playable[Any, Any, Any], named: Path | None, seed: int) -> None:
        self.playable, self._next_seed, self._lock = playable, seed, RLock()
        self._first_path = named or playable.commands.default_save
        self._save = self._save_at(named or self.path_of_next_game)
        self.is_on_offer = False  # if the game is an unfinished one, which nobody has taken up yet
        self._steps: Iterator[tuple[Any, Any]] = iter(())
        self._chosen: Any = None
        self._games_taken = 0
        self.game: Any = None

    @property
    def path(self) -> Path:
        return self._save.path

    @property
    def path_of_next_game(self) -> Path:
        return unused_path(self._first_path)

    def offer_unfinished(self, paths: Sequence[Path]) -> None:
        """Offers the game in the first of these saves that can be played, unless it is over."""
        for save in map(self._save_at, paths):
            with suppress(InputError):
                if (game := save.news()) and not game.state.winners:
                    self._save, self.is_on_offer = save, True
                    self._take(game)
                return

    def report(self) -> dict[str, Any] | None:
        with self._lock:
            notice = self.follow_disk()
            return self._standing(notice) if self.game else None

    def begin(self, board: Any, players: Sequence[str]) -> dict[str, Any]:
        """Start a new game, in a file of its own."""
        known = [HUMAN, *self.playable.commands.kind._bots]
        if strangers := [name for name in players if name not in known]:
            raise InputError(unknown("player", strangers[0], known))
        with self._lock:
            game = self.playable.commands.kind._begun(board, self._next_seed, tuple(players), [])
            save = self._save_at(self.path_of_next_game)
            save.write(game)
            self._save, self.is_on_offer = save, False
            self._take(game)
            self._next_seed += 1
            return self._report(0, whole_log=True)

    def advance(self, position: str, choice: int | None) -> dict[str, Any]:
        """Plays on until there is something to tell, or a person is to be asked."""
        with self._lock:
            notice = self.follow_disk()
            if not (game := self.game):
                raise InputError("No game has been started.")
            if self.is_on_offer:
                self.is_on_offer = False
                self._take(game)  # A new position: accepting once more must not make a move.
            if position != self._position() or game.state.winners:
                return self._standing(notice)  # A second click, or another window.
            first = len(game.actions)
            if offer := self._offer(game.state):
                self._check(choice, offer)
            try:
                game = self._stepped(game, choice or 0)
                while not self._is_pause(*game.states[-2:]):
                    game = self._stepped(game, 0)
                self._save.write(game)
            except ConflictError:
                self._take(self.game)
                return self._standing(self.follow_disk())
            except InputError:
                self._take(self.game)  # Back to what is saved, so that it can be tried again.
                raise
            self.game = game
            return self._report(first, whole_log=False)

    def backdrop(self, next_board: Callable[[], Any]) -> Backdrop:
        """Return the look of the game's board, or, before the first game, of the next one's."""
        game = self.game or self.playable.commands.kind._begun(next_board(), 0, (HUMAN, HUMAN), [])
        return game._scene(range(now := len(game.actions), now)).board

    def follow_disk(self) -> str | None:
        """Takes over what another program has saved, and returns a sentence that says so."""
        if not (game := self._save.news()):
            return None
        is_played_on = self.game and continues(game, self.game)
        self._take(game)
        if is_played_on:
            return f"Another program has played on in {self.path}, so no move was made here."
        return f"Another program has put this game into {self.path}."

    def _save_at(self, path: Path) -> SharedSave[AnyRecord]:
        return SharedSave(path, self._playable_game)

    def _playable_game(self, path: Path) -> Any:
        game = self.playable.commands.load(path)
        strangers = set(game.players) - {HUMAN, *self.playable.commands.kind._bots}
        if strangers and not game.state.winners:
            message = f"{quote(min(strangers))} is no bundled bot; replace it with play --bots"
            raise InputError(Problem(message, source=str(path)))
        return game

    def _take(self, game: AnyRecord) -> None:
        commands = self.playable.commands
        players = [commands.kind._bots.get(name, lambda *_: self._chosen) for name in game.players]
        self.game, self._steps = game, game._further_steps(players)
        self._games_taken += 1

    def _stepped(self, game: AnyRecord, choice: int) -> Any:
        if not game.state.is_chance:
            self._chosen = game.state.legal_actions()[choice]
        if (step := next(self._steps, None)) is None:
            raise InputError("Play is broken off, as this game may never end.")
        return extended(game, [step])

    def _is_pause(self, before: Any, after: Any) -> bool:
        is_news = before.is_chance or after.turn != before.turn or after.winners
        return bool(
            is_news or self._offer(after) or self.playable.look(after) != self.playable.look(before)
        )

    def _offer(self, state: Any) -> Offer | None:
        """Return what a person must decide now, if anything. Without choices, it is the roll."""
        if state.winners or self.game.players[state.seat] != HUMAN:
            return None
        if state.is_chance:
            return Offer("it is your roll.") if state.phase == "roll" else None
        return self.playable.offer(state)

    @staticmethod
    def _check(choice: int | None, offer: Offer) -> None:
        if offer.choices and choice not in [offered.action for offered in offer.choices]:
            raise InputError("That is not among the legal moves.")

    def _position(self) -> str:
        return f"{self._games_taken}/{len(self.game.actions)}"

    def _standing(self, notice: str | None) -> dict[str, Any]:
        return self._report(len(self.game.actions), whole_log=True) | {"notice": notice}

    def _report(self, since: int, whole_log: bool) -> dict[str, Any]:
        game, commands, state = self.game, self.playable.commands, self.game.state
        offer, now = self._offer(state), len(game.actions)
        return {
            "position": self._position(),
            "offeredFrom": str(self.path) if self.is_on_offer else None,
            "nextSave": str(self.path_of_next_game),
            "look": f"{self._games_taken}/{self.playable.look(state)}",
            "aim": f"{game._aim()}. {game.board.name}, seed {game.seed}.",
            "rules": commands.person(Dialogue(False), game.players).rules(state),
            "happened": scene_data(game._scene(range(since, now))) if since < now else None,
            "standing": scene_data(game._scene(range(now, now))),
            "wholeLog": whole_log,
            "log": list(self._log(0 if whole_log else since)),
            "onTurn": state.colors[state.seat].capitalize(),
            "offer": asdict(offer) if offer else None,
            "result": sentence(game._result(state)) if state.winners else None,
        }

    def _log(self, since: int) -> Iterator[tuple[str, str]]:
        game = self.game
        for step in range(since, len(game.actions)):
            before, after = game.states[step : step + 2]
            label = f"Turn {before.turn}" * begins_turn(game, step)
            for text in game._narrate(before, game.actions[step], after):
                yield label, text
                label = ""
