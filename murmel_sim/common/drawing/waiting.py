"""A page that shows a board, and reloads itself until another page has taken its file."""

from murmel_sim.common.drawing.canvas import Backdrop
from murmel_sim.common.drawing.pages import data_url, page_from
from murmel_sim.common.drawing.player import backdrop_svg


def waiting_page(board: Backdrop, reason: str) -> str:
    return page_from("waiting", board.name, reason, picture=data_url(backdrop_svg(board)))
