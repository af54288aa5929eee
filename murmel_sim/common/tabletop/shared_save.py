"""The save of a game in play, which another terminal or studio may write too."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic

from murmel_sim.common.files.file_versions import ABSENT, ConflictError, version_of
from murmel_sim.common.files.safe_write import replacing
from murmel_sim.common.tabletop.record import RecordT
from murmel_sim.common.tabletop.saves import save_bytes


@dataclass
class SharedSave(Generic[RecordT]):
    """A save file, with the version that was ``known`` when it was last read or written here."""

    path: Path
    load: Callable[[Path], RecordT]
    known: str = ABSENT

    def news(self) -> RecordT | None:
        """Returns the game in the file if another program has written it, and else None."""
        if (version := version_of(self.path)) in (self.known, ABSENT):
            return None
        game, self.known = self.load(self.path), version
        return game

    def write(self, game: RecordT) -> None:
        """Saves the game. Raises ConflictError if that would replace news."""
        with replacing(self.path) as temporary:
            temporary.write_bytes(save_bytes(game))
            written = version_of(temporary)
            # Looked at last, to leave another writer as little time as can be.
            if version_of(self.path) not in (self.known, ABSENT):
                raise ConflictError(f"{self.path} has just been written by another program")
        self.known = written
