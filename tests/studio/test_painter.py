"""The painter's process, where there are no sessions to keep Ctrl-C from it."""

import signal
import sys
from contextlib import closing

import pytest

import murmel_sim as ms
from murmel_sim.render.board.drawing import backdrop_of
from murmel_sim.studio.painter import Painter


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C cannot be sent to one process")
def test_the_painter_ignores_ctrl_c(capfd):
    board = backdrop_of(ms.load_board("single-ramp"))
    with closing(Painter()) as painter:
        picture, process = painter.svg(board), painter.start()
        process.send_signal(signal.SIGINT)
        assert painter.svg(board) == picture
        assert painter.start() is process
    assert capfd.readouterr().err == ""
