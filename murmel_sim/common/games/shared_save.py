"""The save of a game in play, which another terminal or studio may write too."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from murmel_sim.common.file_versions import ABSENT, ConflictError, version_of
from murmel_sim.common.games.record import Record
from murmel_sim.common.safe_write import replacing

_Game = TypeVar("_Game", bound=Record[Any])


@dataclass
class SharedSave(Generic[_Game]):
    """``known`` is the file's version when it was last read or written here."""

    path: Path
    load: Callable[[Path], _Game]
    encode: Callable[[_Game], bytes]
    known: str = ABSENT

    def news(self) -> _Game | None:
        """Returns the game in the file if another program has written it, and else None."""
        if (version := version_of(self.path)) in (self.known, ABSENT):
            return None
        game, self.known = self.load(self.path), version
        return game

    def write(self, game: _Game, overwrite: bool = False) -> None:
        """Saves the game. Raises ConflictError if that would replace news."""
        with replacing(self.path) as temporary:
            temporary.write_bytes(self.encode(game))
            written = version_of(temporary)
            # Looked at last, to leave another writer as little time as can be.
            if not overwrite and version_of(self.path) not in (self.known, ABSENT):
                raise ConflictError(f"{self.path} has just been written by another program")
        self.known = written
