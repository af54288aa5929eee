"""All that one studio works on. Every path is fixed here, before the page exists."""

import gc
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path
from threading import Thread
from typing import Any

from murmel_sim.board.board import Board, load_board
from murmel_sim.common.files.outputs import check_output
from murmel_sim.common.files.problems import InputError, Problem
from murmel_sim.common.terminal.play import PlayCommands
from murmel_sim.game.actions import Action
from murmel_sim.game.state import GameState
from murmel_sim.studio.draft import Draft, draft_of
from murmel_sim.studio.match import Match, Playable
from murmel_sim.studio.offers import murmel_offer, rotar_offer
from murmel_sim.studio.painter import Painter
from murmel_sim.studio.sampling import FlightSetup, GameSample, Sample
from murmel_sim.studio.storage import Storage
from murmel_sim.studio.tuner import GoalsStorage
from rotar.board.board import load_board as load_rotar_board
from rotar.cli.games import PLAY as ROTAR_COMMANDS

_SAMPLES_KEPT = 24


class Workspace:
    def __init__(
        self,
        storage: Storage,
        murmel_commands: PlayCommands[Board, GameState, Action],
        saves: Mapping[str, Path | None],
        rotar_board: str,
        seed: int,
        jobs: int | None,
    ) -> None:
        self.storage, self.seed, self.painter = storage, seed, Painter()
        self.jobs, self.goals_file = jobs, GoalsStorage(storage.target)
        self.first_flight = Thread()
        self._sample = lru_cache(_SAMPLES_KEPT)(partial(Sample, seed=seed, jobs=jobs))
        self._games = lru_cache(_SAMPLES_KEPT)(partial(GameSample, seed=seed, jobs=jobs))
        playables: dict[str, Playable[Any, Any, Any]] = {
            "murmel7": Playable("Murmel7", murmel_commands, murmel_offer, lambda s: s.exchanged),
            "rotar": Playable("Rotar", ROTAR_COMMANDS, rotar_offer, lambda _: None),
        }
        self._rotar_board = load_rotar_board(rotar_board)
        for named in filter(None, saves.values()):
            check_output(("json",), named)
        self.matches = {name: Match(each, saves[name], seed) for name, each in playables.items()}
        written = [storage.target, *(match.path for match in self.matches.values())]
        if len({path.resolve() for path in written}) < len(written):
            message = "the board and each game need a file of their own"
            raise InputError(Problem(message, source=str(written[1])))
        for name, match in self.matches.items():
            if saves[name]:
                match.follow_disk()
            else:
                match.offer_unfinished(_default_saves(match.playable))

    def draft(self, text: str) -> Draft:
        return draft_of(text, self.storage.stem)

    def sample(self, text: str, setup: FlightSetup) -> Sample:
        return self._sample(self.draft(text).checked(), setup)

    def games(self, text: str) -> GameSample:
        return self._games(self.draft(text).checked())

    def board_for(self, game: str, text: str) -> Any:
        """Returns the board to play on: Rotar's own, or for Murmel7 the one being edited."""
        return self._rotar_board if game == "rotar" else self.draft(text).checked()

    def warm_up(self) -> None:
        """Starts the painter, and compiles or loads the flight loop while the page opens."""
        self.painter.start()
        text = self.storage.first_edit or self.storage.saved().text
        board = self.draft(text).board or load_board("single-ramp")
        self.first_flight = Thread(target=self._sample(board, FlightSetup()).further, args=(1,))
        self.first_flight.start()
        Thread(target=import_module, args=("scipy.special",)).start()  # for the first comparison
        gc.freeze()  # Or the collector walks all of numba in the middle of an edit.

    def notices(self) -> Iterator[str]:
        storage = self.storage
        bundled = "The bundled track stays as it is. " * storage.is_bundled
        if storage.is_new:
            yield "There is no such file yet, so the page offers a board to begin with."
        yield f"{bundled}Save writes {storage.target}. The seed is {self.seed}."
        for match in self.matches.values():
            title = match.playable.title
            if match.is_on_offer:
                yield f"Play offers the unfinished game of {title} in {match.path}."
                yield f"A new game of {title} is saved to {match.path_of_next_game}."
            else:
                verb = "resumed from" if match.game else "saved to"
                yield f"A game of {title} is {verb} {match.path}."


def _default_saves(playable: Playable[Any, Any, Any]) -> list[Path]:
    """Returns the saves in this folder that nobody gave a name, the last written first."""
    name = rf"{playable.commands.default_save.stem}(-\d+)?\.json"
    saves = (p for p in Path().glob("*.json") if re.fullmatch(name, p.name) and p.is_file())
    return sorted(saves, key=lambda path: path.stat().st_mtime, reverse=True)
