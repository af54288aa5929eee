"""A photo under the board: from the command, through the server, and traced in a browser."""

import base64
import io
import math
from pathlib import Path

import numpy as np
import pytest
import yaml
from helpers import murmel
from page_helpers import button
from PIL import Image, ImageDraw
from playwright.sync_api import expect
from scipy import ndimage
from scipy.spatial.transform import Rotation

import murmel_sim as ms
from murmel_sim.board.geometry import geometry_of
from murmel_sim.board.layout import ramp_pockets
from murmel_sim.workshop.pieces.outlines import rings_of
from murmel_sim.workshop.pieces.wood import Wood

PIXELS, ORIENTATION = (2400, 3200), 0x0112
MARK = (0, 200, 0)


def seen(points):
    """A pinhole camera a metre away, which looks at the board from a slant."""
    flat = np.c_[np.subtract(points, (0, 320)), np.zeros(len(points))]
    x, y, z = Rotation.from_euler("xyz", (-28, 12, 6), degrees=True).apply(flat).T
    return np.c_[x, y] * (3400 / (1000 + z))[:, None] + np.divide(PIXELS, 2)


def from_a_phone(board):
    """The phone lay on its side, and says so in the EXIF."""
    draw = ImageDraw.Draw(image := Image.new("RGB", PIXELS, "dimgray"))
    draw.polygon(seen(Wood(board).outline.exterior.coords).ravel().tolist(), "burlywood")
    for number, ring in enumerate(rings_of(geometry_of(board).floor)):
        draw.polygon(seen(ring).ravel().tolist(), "burlywood" if number else "saddlebrown")
    circle = np.exp(1j * np.linspace(0, 2 * np.pi, 60)).view(float).reshape(-1, 2)
    for pocket in ramp_pockets(board):
        draw.polygon(seen(pocket.at + pocket.radius * circle).ravel().tolist(), MARK)
    (exif := Image.Exif())[ORIENTATION] = 6
    image.rotate(90, expand=True).save(content := io.BytesIO(), "JPEG", exif=exif)
    return content.getvalue()


def small(color="red"):
    Image.new("RGB", (60, 80), color).save(content := io.BytesIO(), "PNG")
    return content.getvalue()


def placing(content, name="real.png", **form):
    corners = [[0, 0], [60, 0], [60, 80], [0, 80]]
    picture = {"name": name, "content": base64.b64encode(content).decode()}
    return picture | {"text": "", "corners": corners, "size": "300x400"} | form


def test_new_writes_a_blank_board_over_the_upright_photo(empty_folder):
    (exif := Image.Exif())[ORIENTATION] = 6
    Image.new("RGB", (80, 60)).save("real.jpg", exif=exif)
    murmel("new --photo real.jpg --size 300x450")
    text = Path("real.yaml").read_text()
    assert "[[0, 0], [60, 0], [60, 80], [0, 80]]" in text
    assert "size: [300, 450]" in text


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--photo notes.jpg --size 300x450", "this is no picture"),
        ("--photo cut.png --size 300x450", "or a damaged one"),
        ("--photo heavy.jpg --size 300x450", "limit of 30 MB"),
        ("--photo vast.png --size 300x450", "limit of 80 million pixels"),
        ("--photo real.png --size 300x450 -o sub/board.yaml", "outside the board's folder"),
        ("--photo sub/link.png --size 300x450 -o sub/board.yaml", "outside the board's folder"),
        ("--photo real.png", "as in --size 300x450"),
    ],
)
def test_new_refuses_a_bad_photo(empty_folder, line, message):
    Path("sub").mkdir()
    Path("notes.jpg").write_text("no picture")
    Path("real.png").write_bytes(small())
    Path("cut.png").write_bytes(small()[:60])
    Path("sub/link.png").symlink_to("../real.png")
    if "heavy" in line:
        Path("heavy.jpg").write_bytes(bytes(30_000_001))
    if "vast" in line:
        Image.new("1", (9000, 9000)).save("vast.png")
    assert message in murmel(f"new {line}", status=2).stderr
    assert not list(Path().rglob("*.yaml"))


@pytest.mark.parametrize("file", ["../real.png", "/real.png", "C:/real.png", "a\\..\\..\\b.png"])
def test_a_boards_photo_lies_in_its_folder(file):
    photo = {"file": file, "corners": [[0, 0], [9, 0], [9, 9], [0, 9]], "size": [300, 450]}
    with pytest.raises(ms.InputError, match=r"photo\.file: the photo lies outside"):
        ms.load_board("single-ramp").with_values({"photo": photo})


def test_a_dropped_photo_replaces_no_file_and_is_kept_only_if_all_is_right(start):
    client = start()
    mirrored = [[60, 0], [0, 0], [0, 80], [60, 80]]
    for form in (placing(small(), corners=mirrored), placing(b"text"), placing(small(), size="9")):
        assert client.post("api/photo/place", json=form).status_code == 400
    assert not Path("real.png").exists()
    for content, name in (
        (small(), "real.png"),
        (small("blue"), "real-2.png"),
        (small(), "real.png"),
    ):
        assert name in client.post("api/photo/place", json=placing(content)).json()
        assert Path(name).read_bytes() == content


def test_the_photo_changes_no_flight_and_stays_out_of_kits_and_pages(start):
    form = placing(small(), "private.png", text=Path("board.yaml").read_text())
    Path("with.yaml").write_text(start().post("api/photo/place", json=form).json())
    plain, board = ms.load_board("board.yaml"), ms.load_board("with.yaml")
    assert ms.fly(board, seed=1).events == ms.fly(plain, seed=1).events
    for name, each in (("a", plain), ("b", board)):
        ms.save(ms.fly(each, seed=1), f"{name}.html")
        ms.export(each, name, kit="cnc", flights=0)
    assert Path("a.html").read_bytes() == Path("b.html").read_bytes()
    assert Path("a/artwork.pdf").read_bytes() == Path("b/artwork.pdf").read_bytes()
    assert {path.name for path in Path("a").iterdir()} == {
        path.name for path in Path("b").iterdir()
    }


def test_ramps_traced_from_a_slanted_photo_land_within_a_mm(visit):
    board, page = ms.load_board("murmel7"), visit(board="traced.yaml", flies=False)
    left, top, right, bottom = Wood(board).box
    script = """(content) => {
      const files = new DataTransfer();
      const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
      files.items.add(new File([bytes], "real.jpg", { type: "image/jpeg" }));
      dispatchEvent(new DragEvent("drop", { dataTransfer: files }));
    }"""
    expect(button(page, "A blank board")).to_be_visible()
    page.evaluate(script, base64.b64encode(from_a_phone(board)).decode())
    corners = seen([(left, top), (right, top), (right, bottom), (left, bottom)])
    on_screen = "([x, y]) => new DOMPoint(x, y).matrixTransform(corners.getScreenCTM()).toJSON()"
    for name, at in zip(
        ("Top left", "Top right", "Bottom right", "Bottom left"), corners, strict=True
    ):
        button(page, f"{name} corner").locator("circle").hover()
        page.mouse.down()
        to = page.evaluate(on_screen, at.tolist())
        page.mouse.move(round(to["x"]), round(to["y"]), steps=2)
        page.mouse.up()
    page.locator("#photo-size").fill(f"{right - left:g} x {bottom - top:g}")
    button(page, "Straighten").click()
    page.wait_for_function("() => document.getElementById('photo').getAttribute('href')")
    page.wait_for_timeout(300)

    # The clicks go where the screen shows the ramps.
    picture = np.array(Image.open(io.BytesIO(page.screenshot())).convert("RGB"), int)
    labels, count = ndimage.label(
        ndimage.binary_opening(abs(picture - MARK).sum(axis=2) < 150, iterations=2)
    )
    assert count == len(board.ramps)
    page.get_by_role("radio", name="Ramp", exact=True).click()
    for number, (y, x) in enumerate(
        ndimage.center_of_mass(labels > 0, labels, range(1, count + 1)), 1
    ):
        page.mouse.click(x + 0.5, y + 0.5)
        expect(page.locator("#handles .ramp")).to_have_count(number)
    ramps = yaml.safe_load(page.locator("#yaml").input_value())["ramps"]
    traced = [ramp["at"] for ramp in ramps.values()]
    true = [(ramp.at.x - (left + right) / 2, ramp.at.y - top) for ramp in board.ramps.values()]
    assert max(min(math.dist(at, spot) for spot in traced) for at in true) < 1
