"""What a board file may hold: its settings, and a section for each row of the table of parts."""

from typing import Annotated, Any

from pydantic import create_model
from pydantic.fields import FieldInfo

from murmel_sim.board.parts.part import Default
from murmel_sim.board.parts.table import KINDS
from murmel_sim.board.settings import Settings
from murmel_sim.board.values import Dial
from murmel_sim.common.files.fields import FileModel, Listed, Named


def _default(field: FieldInfo, marker: Default) -> tuple[Any, Any]:
    """Its type and its value, as pydantic takes them."""
    dials = [note for note in field.metadata if isinstance(note, Dial)]
    kind = marker.narrower_type or field.rebuild_annotation()
    return Annotated[kind, marker, *dials], field.default


_defaults: dict[str, Any] = {
    marker.key: _default(kind.model_fields[key], marker)
    for kind in KINDS
    for key, marker in kind.inherited_keys().items()
}
Defaults = create_model("Defaults", __base__=FileModel, __module__=__name__, **_defaults)


def _section(kind: Any) -> tuple[Any, Any]:
    """Its type and its default, as pydantic takes them."""
    holder = Listed[kind] if kind.is_listed else Named[kind]
    return holder, () if kind.is_listed else ... if kind.is_required else {}


_sections: dict[str, Any] = {kind.section: _section(kind) for kind in KINDS}
BoardFile = create_model(
    "BoardFile",
    __base__=Settings,
    __module__=__name__,
    defaults=(Defaults, Defaults()),
    **_sections,
)
