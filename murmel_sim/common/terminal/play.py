"""`play` and `replay`."""

import os
import shlex
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic

from murmel_sim.common.files.arguments import seed_or_new, words
from murmel_sim.common.files.file_versions import ABSENT, ConflictError, version_of
from murmel_sim.common.files.outputs import ANIMATIONS, check_output
from murmel_sim.common.files.problems import InputError, Problem, quote, unknown
from murmel_sim.common.files.safe_write import refuse_overwriting, unused_path
from murmel_sim.common.files.wording import counted, listed, sentence
from murmel_sim.common.tabletop.players import HUMAN, check_room, colors_typed, seat_count
from murmel_sim.common.tabletop.record import (
    ActionT,
    BoardT,
    Record,
    RecordT,
    StateT,
    begins_turn,
    continues,
    extended,
    standing,
)
from murmel_sim.common.tabletop.results import save_result
from murmel_sim.common.tabletop.saves import load_save, summary
from murmel_sim.common.tabletop.shared_save import SharedSave
from murmel_sim.common.terminal import console
from murmel_sim.common.terminal.boards import BoardCommands
from murmel_sim.common.terminal.console import print_json, say, written
from murmel_sim.common.terminal.dialogue import Dialogue, Person, Quit
from murmel_sim.common.terminal.options import Seating

_SENTENCES_RECALLED = 4


@dataclass(frozen=True)
class PlayCommands(Generic[BoardT, StateT, ActionT]):
    """A game's `play` and `replay`. ``opening`` makes the first moves that options settle."""

    boards: BoardCommands[BoardT]
    kind: type[Record[BoardT, StateT, ActionT]]
    person: type[Person[StateT]]
    opening: Callable[[Record[BoardT, StateT, ActionT]], Record[BoardT, StateT, ActionT]] = copy

    @property
    def program(self) -> str:
        return self.boards.kind._game.command

    @property
    def default_save(self) -> Path:
        """The first of the numbered names that a save has if none is given."""
        return Path(f"{self.program}-game.json")

    def play(
        self, seating: Seating, resume: Path | None, output: Path | None, force: bool, as_json: bool
    ) -> None:
        target = output or resume or unused_path(self.default_save)
        # The version is taken before the game is read, so that no later write goes unnoticed.
        version = version_of(target) if os.path.isfile(target) else ABSENT  # noqa: PTH113
        save = SharedSave(target, self.load, version)
        game = self._resumed(seating, resume) if resume else self._new_game(seating, target)
        is_own_save = resume is not None and target.exists() and target.samefile(resume)
        if not is_own_save:
            check_output(("json",), target)
        if os.path.lexists(target) and not (force or is_own_save):
            message = "already exists; go on with --resume, or replace it with --force"
            raise InputError(Problem(message, source=str(target)))
        if not (is_own_save and game.state.winners):
            try:
                save.write(game)
            except ConflictError as error:
                raise InputError(f"{error}; try again") from None

        dialogue = Dialogue(to_standard_error=as_json)
        seats = listed(map("{} ({})".format, game.state.colors, game.players))
        dialogue.say(f"{game.board.name}, seed {game.seed}: {seats}.")
        dialogue.say(f"{game._aim()}. Saving to {target}")
        with console.farewell(go_on := self._how_to_go_on(target)):
            game = self._played_on(game, save, dialogue)
        if game.state.winners:
            self.person(dialogue, game.players).show(game.state)
            again = f"Watch it again: {self.program} replay {shlex.quote(str(target))}"
            dialogue.say(f"{sentence(game._result(game.state))} {again}", "bold")
        else:
            dialogue.say(go_on)
        if as_json:
            print_json(summary(game) | written(target))

    def replay(self, source: Path, turns: str | None, output: Path | None, as_json: bool) -> None:
        game, target = self.load(source), output or unused_path(Path(f"{source.stem}.html"))
        check_output(ANIMATIONS, target)
        refuse_overwriting(source, target, "the saved game")
        with console.progress("Drawing frames") as report:
            save_result(game, target, {self.kind: {}}, _parse_turns(turns, game.state.turn), report)
        if as_json:
            print_json(summary(game) | {"commentary": game.commentary} | written(target))
            return
        verdict = game._result(game.state) if game.state.winners else "not yet over"
        say(f"{game.board.name}, {counted(game.state.turn, 'turn')}: {verdict}")
        console.show_page(target, open_it=output is None)

    def load(self, path: Path) -> Record[BoardT, StateT, ActionT]:
        return load_save(self.kind, path)

    def _new_game(self, seating: Seating, target: Path) -> Record[BoardT, StateT, ActionT]:
        board = self.boards.for_work(seating.board, seating.settings, target)
        is_default = seating.bots is None and seating.players is None
        named = ["planner"] if is_default else self._names(seating.bots)
        colors = colors_typed(seating.colors)
        players = _seated(named, seat_count(seating.players, colors, named))
        return self.opening(self.kind._begun(board, seed_or_new(seating.seed), players, colors))

    def _resumed(self, seating: Seating, source: Path) -> Record[BoardT, StateT, ActionT]:
        fixed = {
            "the board": None if seating.board == self.boards.kind._game.key else seating.board,
            "--set": seating.settings or None,
            "--colors": seating.colors,
            "--players": seating.players,
            "--seed": seating.seed,
        }
        if given := [option for option, value in fixed.items() if value is not None]:
            raise InputError(f"--resume takes the game as it was saved; leave out {listed(given)}")
        game = self.load(source)
        if seating.bots is not None:
            return replace(game, players=_reseated(self._names(seating.bots), game.players))
        strangers = [name for name in game.players if name not in (*self.kind._bots, HUMAN)]
        if strangers and not game.state.winners:
            message = f"{quote(strangers[0])} is no bundled bot; say who plays on with --bots"
            raise InputError(Problem(message, source=str(source)))
        return game

    def _names(self, bots: str | None) -> list[str]:
        names, known = [word.casefold() for word in words(bots)], [*self.kind._bots, HUMAN]
        if strangers := [name for name in names if name not in known]:
            raise InputError(f"bots: {unknown('bot', strangers[0], known)}")
        return names

    def _played_on(
        self,
        game: RecordT,
        save: SharedSave[RecordT],
        dialogue: Dialogue,
    ) -> RecordT:
        """Returns the game once it is over, or the person has left."""
        while True:
            for text in game.commentary[-_SENTENCES_RECALLED:]:
                dialogue.say(text)
            person = self.person(dialogue, game.players)
            steps = game._further_steps(
                [self.kind._bots.get(name, person) for name in game.players]
            )
            try:
                with suppress(Quit):
                    for step in steps:
                        save.write(latest := extended(game, [step]))
                        self._tell_latest(game := latest, dialogue)
                return game
            except ConflictError:
                game = self._caught_up(game, save)
                news = f"Another program has played on in {save.path}, so no move was made here."
                dialogue.say(f"{news} It is now turn {game.state.turn}.", "bold")

    def _caught_up(
        self,
        game: RecordT,
        save: SharedSave[RecordT],
    ) -> RecordT:
        """Returns the game as it was played on. If the save holds anything else, both are kept."""
        with suppress(InputError):
            if continues(theirs := save.news() or game, game):
                return theirs
        spare = unused_path(save.path)
        SharedSave(spare, save.load).write(game)
        message = f"another program has replaced this save. {self._how_to_go_on(spare)}"
        raise InputError(Problem(message, source=str(save.path)))

    def _how_to_go_on(self, path: Path) -> str:
        command = f"{self.program} play --resume {shlex.quote(str(path))}"
        return f"The game is saved. Go on with: {command}"

    def _tell_latest(self, game: RecordT, dialogue: Dialogue) -> None:
        before, action, after = game.states[-2], game.actions[-1], game.state
        if begins_turn(game, len(game.actions) - 1):
            dialogue.say(f"Turn {before.turn} ({standing(before)})", "bold")
        for text in game._narrate(before, action, after)[: -1 if after.winners else None]:
            dialogue.say(f"  {text}")


def _seated(names: list[str], seats: int) -> tuple[str, ...]:
    """Return who sits where: people in the first seats, and the named bots in the rest."""
    check_room(names, seats)
    return (HUMAN,) * (seats - len(names)) + tuple(names)


def _reseated(names: list[str], players: tuple[str, ...]) -> tuple[str, ...]:
    """Return the players with these bots. People keep their seats, unless all are named."""
    if len(names) >= len(players):
        return _seated(names, len(players))
    if len(names) != len(players) - players.count(HUMAN):
        seats = f"the game has {listed(players)}"
        raise InputError(f"bots: {seats}; name one for each bot, or one for each seat")
    new = iter(names)
    return tuple(player if player == HUMAN else next(new) for player in players)


def _parse_turns(turns: str | None, latest: int) -> tuple[int, int] | None:
    if turns is None:
        return None
    first, dash, last = turns.replace("–", "-").partition("-")
    try:
        return int(first.strip() or 1), int((last.strip() or latest) if dash else first)
    except ValueError:
        raise InputError(f"--turns takes a turn or a span, as in 5-8, not {quote(turns)}") from None
