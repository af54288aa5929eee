"""How results show themselves in a notebook. What is slow to import waits until it is needed."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from murmel_sim.common.drawing.scene import Scene


class Plottable(ABC):
    @abstractmethod
    def plot(self, ax: "Axes | None" = None) -> "Axes": ...


class ShownAsPicture(Plottable):
    def _repr_png_(self) -> bytes:
        from murmel_sim.common.drawing.figures import off_screen, picture_bytes

        with off_screen():
            return picture_bytes(self.plot(), "png")


class ShownAsReport(Plottable):
    @abstractmethod
    def _page(self) -> str: ...

    def _repr_html_(self) -> str:
        from murmel_sim.common.drawing.pages import in_frame

        return in_frame(self._page(), repr(self).strip("<>"))


class ShownInPlayer(ABC):
    @abstractmethod
    def _scene(self) -> "Scene": ...

    def _repr_html_(self) -> str:
        from murmel_sim.common.drawing.pages import in_frame
        from murmel_sim.common.drawing.player import scene_page

        return in_frame(scene_page(scene := self._scene()), scene.subtitle)
