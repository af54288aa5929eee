"""What the page may ask about the photo under the board. Files stay within the board's folder."""

import base64
import io
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any

from fastapi import FastAPI, Response
from PIL import Image
from pydantic import Base64Bytes, Field, ValidationError

from murmel_sim.board.cell import BLANK
from murmel_sim.board.settings import Photo
from murmel_sim.board.values import XY
from murmel_sim.board.whole_game import read_size
from murmel_sim.common.files.fields import faults_of
from murmel_sim.common.files.problems import InputError, Problem, quote
from murmel_sim.common.files.safe_write import replacing, unused_path
from murmel_sim.studio.actions import Form
from murmel_sim.studio.workspace import Workspace
from murmel_sim.workshop.photo import read_photo, straightened, upright, with_photo

_ENDINGS = (".jpg", ".jpeg", ".png", ".webp")


class _Picture(Form):
    """With ``content``, it was just dropped, and is not yet in the folder."""

    name: Annotated[str, Field(max_length=200)]
    content: Base64Bytes | None = None


class _Placing(_Picture):
    text: Annotated[str, Field(max_length=10**6)]
    corners: list[XY]
    size: str


def add_photos(app: FastAPI, workspace: Workspace) -> None:
    folder = workspace.storage.target.parent

    def image_of(form: _Picture) -> Image.Image:
        if form.content is None:
            return read_photo(folder, form.name)
        return upright(form.content, form.name)

    @app.post("/api/photo/upright")
    def as_taken(form: _Picture) -> dict[str, Any]:
        image = image_of(form)
        source = f"data:image/jpeg;base64,{base64.b64encode(_jpeg(image)).decode()}"
        return {"source": source, "pixels": image.size}

    @app.post("/api/photo/straight")
    def straight(photo: Photo) -> Response:
        image = straightened(read_photo(folder, photo.file), photo)
        return Response(_jpeg(image), media_type="image/jpeg")

    @app.post("/api/photo/place")
    def place(form: _Placing) -> str:
        """Return the text with the photo, which is written only once all else is right."""
        image_of(form)
        text, size = form.text if form.text.strip() else BLANK, read_size(form.size)
        workspace.draft(text).sketch()
        path = folder / form.name if form.content is None else _place_for(folder, form)
        name = form.name if form.content is None else path.name
        try:
            Photo.model_validate({"file": name, "corners": form.corners, "size": size})
        except ValidationError as error:
            raise InputError(*(Problem(f.message, "photo") for f in faults_of(error))) from None
        if form.content is not None and not path.exists():
            with replacing(path) as temporary:
                temporary.write_bytes(form.content)
        return with_photo(text, name, form.corners, size)


def _place_for(folder: Path, form: _Picture) -> Path:
    """Return the file that has this content already, or else a new one."""
    path = folder / PureWindowsPath(form.name).name.strip()
    if path.suffix.lower() not in _ENDINGS:
        raise InputError(f"{quote(form.name)} needs the ending .jpg, .png or .webp.")
    return path if path.is_file() and path.read_bytes() == form.content else unused_path(path)


def _jpeg(image: Image.Image) -> bytes:
    image.save(content := io.BytesIO(), "JPEG", quality=88, exif=b"")
    return content.getvalue()
