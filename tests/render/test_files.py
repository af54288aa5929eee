import csv
import errno
import io
import json
import subprocess
import sys
import xml.etree.ElementTree as ET

import matplotlib
import numpy as np
import pytest
from helpers import HOSTILE, program
from matplotlib import pyplot
from PIL import Image

import murmel_sim as ms
from murmel_sim.render.board.view import view_of


def svg_texts(path):
    return ["".join(e.itertext()) for e in ET.parse(path).iter("{http://www.w3.org/2000/svg}text")]


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def short_flight():
    return ms.fly(ms.load_board("single-ramp"), resting=["pocket"], seed=1, duration=0.4)


def test_the_drawing_names_everything(flicked, tmp_path):
    ms.save(flicked, tmp_path / "board.svg")
    texts = svg_texts(tmp_path / "board.svg")
    names = {
        *flicked.earth,
        *flicked.ramps,
        *flicked.planets,
        *flicked.milky_way,
    }
    assert names | {"EARTH", "Black Hole", "Supernova", "0", "3"} <= set(texts)
    assert any("reconstruction" in text for text in texts)


def test_the_stop_plot_shows_shares_with_intervals(flicked, tmp_path):
    stops = ms.sample_stops(flicked, 200, seed=1)
    ms.save(stops, tmp_path / "stops.svg")
    share, texts = stops.stops_at("a3"), svg_texts(tmp_path / "stops.svg")
    assert {f"{share.value:.1%}", f"{100 * share.low:.1f}–{100 * share.high:.1f}"} <= set(texts)
    assert {"Traffic", "Empty ramps carried over", "Compartments of the Milky Way"} <= set(texts)


def test_names_stay_text_in_pictures_and_tables(hostile_board, tmp_path):
    stops = ms.sample_stops(hostile_board, 40, start=HOSTILE, seed=1)
    for result in (hostile_board, stops):
        ms.save(result, tmp_path / "picture.svg")
        assert HOSTILE in svg_texts(tmp_path / "picture.svg")
    ms.save(stops, tmp_path / "stops.csv")
    assert {row["start"] for row in rows(tmp_path / "stops.csv")} == {f"'{HOSTILE}"}


@pytest.mark.parametrize(
    ("ending", "magic"), [("png", b"\x89PNG"), ("PDF", b"%PDF"), ("svg", b"<?xml")]
)
def test_the_same_picture_is_the_same_bytes(short_flight, tmp_path, ending, magic):
    first, second = tmp_path / f"1.{ending}", tmp_path / f"2.{ending}"
    ms.save(short_flight, first)
    ms.save(short_flight, second)
    assert first.read_bytes().startswith(magic)
    assert first.read_bytes() == second.read_bytes()


def test_plots_use_the_axes_given_and_leave_the_style_alone(short_flight):
    style, board = dict(matplotlib.rcParams), short_flight.board
    stops = ms.sample_stops(board, 20, seed=1)
    _, axes = pyplot.subplots(1, 3)
    for result, ax in zip((board, short_flight, stops), axes, strict=True):
        assert result.plot(ax=ax) is ax
        assert "Single ramp" in [text.get_text() for text in ax.texts]
    assert len(stops.plot().figure.axes) == 4
    assert dict(matplotlib.rcParams) == style
    pyplot.close("all")


def test_boards_and_stops_show_themselves_in_a_notebook(short_flight):
    assert short_flight.board._repr_png_().startswith(b"\x89PNG")
    assert ms.sample_stops(short_flight.board, 1)._repr_png_().startswith(b"\x89PNG")
    assert pyplot.get_fignums() == []


def test_a_trajectory_csv(short_flight, tmp_path):
    ms.save(short_flight, tmp_path / "flight.csv")
    table = rows(tmp_path / "flight.csv")
    assert ",".join(table[0]) == "time_s,marble,x_mm,y_mm,z_mm,vx_mm_s,vy_mm_s"
    assert [table[0][key] for key in ("marble", "x_mm", "y_mm", "z_mm")] == [
        "0",
        "0.0",
        "0.0",
        "8.0",
    ]
    times = [float(row["time_s"]) for row in table if row["marble"] == "1"]
    assert (times[0], times[-1]) == (0, 0.4)
    assert 0 < np.diff(times).min() <= np.diff(times).max() <= 0.01


def test_a_gif_runs_in_real_time_and_shows_the_marble(short_flight, tmp_path):
    ms.save(short_flight, tmp_path / "flight.gif")
    left, top, right, bottom = view_of(short_flight.board)
    with Image.open(tmp_path / "flight.gif") as gif:
        colors, milliseconds = [], 0
        for frame in range(gif.n_frames):
            gif.seek(frame)
            milliseconds += gif.info["duration"]
            # Beside the number on a marble that lies on the start.
            spot = ((4.5 - left) / (right - left) * gif.width, -top / (bottom - top) * gif.height)
            colors.append(gif.convert("L").getpixel(tuple(map(int, spot))))
    assert milliseconds == pytest.approx(400 + 400 + 1200, abs=40)  # lead-in, flight, hold
    assert colors[0] > 230
    assert colors[-1] < 100


@pytest.mark.slow
def test_an_mp4(short_flight, tmp_path):
    program("ffmpeg")
    ms.save(short_flight, tmp_path / "flight.mp4")
    probe = [program("ffprobe"), "-of", "json", "-show_streams", tmp_path / "flight.mp4"]
    (stream,) = json.loads(subprocess.run(probe, capture_output=True, check=True).stdout)["streams"]
    assert (stream["pix_fmt"], float(stream["duration"])) == ("yuv420p", pytest.approx(2, abs=0.05))


def test_an_mp4_is_bt709_and_says_so(short_flight, tmp_path, monkeypatch):
    red = [Image.new("RGB", (64, 64), "red")] * 2
    monkeypatch.setattr("murmel_sim.common.drawing.film.frames_of", lambda *_: iter(red))
    ffmpeg, film = program("ffmpeg"), tmp_path / "red.mp4"
    ms.save(short_flight, film)
    probe = [program("ffprobe"), "-of", "json", "-show_streams", film]
    (stream,) = json.loads(subprocess.check_output(probe))["streams"]
    tags = [stream.get(f"color_{tag}") for tag in ("space", "primaries", "transfer", "range")]
    planes = subprocess.check_output([ffmpeg, "-i", film, "-frames", "1", "-f", "rawvideo", "-"])
    # The standard weighs red with 0.2126, and blue with 0.0722.
    y, cb, cr = 16 + 219 * 0.2126, 128 - 112 * 0.2126 / (1 - 0.0722), 128 + 112
    assert [planes[0], planes[64 * 64], planes[-1]] == pytest.approx([y, cb, cr], abs=1.5)
    assert tags == ["bt709", "bt709", "bt709", "tv"]


@pytest.mark.parametrize("code", [errno.EPIPE, errno.EINVAL], ids=["posix", "windows"])
def test_an_ffmpeg_that_dies_is_quoted(short_flight, tmp_path, monkeypatch, code):
    class DeadPipe(io.BytesIO):
        def write(self, _):
            raise OSError(code, "dead pipe")

    class Dying(subprocess.Popen):
        def __init__(self, _, stdin, stderr):
            super().__init__([sys.executable, "-c", "raise SystemExit('no codec')"], stderr=stderr)
            self.stdin = DeadPipe()

    program("ffmpeg")
    monkeypatch.setattr(subprocess, "Popen", Dying)
    with pytest.raises(ms.InputError, match="ffmpeg failed: no codec"):
        ms.save(short_flight, tmp_path / "flight.mp4")
    assert list(tmp_path.iterdir()) == []


def test_an_mp4_without_ffmpeg(short_flight, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ms.InputError, match="needs ffmpeg"):
        ms.save(short_flight, tmp_path / "flight.mp4")
    assert list(tmp_path.iterdir()) == []
