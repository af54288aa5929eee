"""Pages that are one file each, made from the templates in web/."""

import base64
import html
import re
from graphlib import TopologicalSorter
from importlib.resources import files
from string import Template

_IMPORT = re.compile(r'^import \{[^}]*\} from "\./(\w+\.js)";\n', re.MULTILINE)


def page_from(template: str, title: str, subtitle: str, **markup: str) -> str:
    """The template with its style. The titles are text, and all else goes in as it is."""
    style = web_file("theme.css") + web_file(f"{template}.css")
    return Template(web_file(f"{template}.html")).substitute(
        title=html.escape(title), subtitle=html.escape(subtitle), style=style, **markup
    )


def in_frame(page: str, title: str) -> str:
    """The page for a notebook, where a frame keeps its styles and keys to itself."""
    return (
        f'<iframe title="{html.escape(title)}" sandbox="allow-scripts" '
        f'style="width:100%;height:720px;border:0" srcdoc="{html.escape(page)}"></iframe>'
    )


def web_file(name: str) -> str:
    return (files(__package__) / "web" / name).read_text(encoding="utf-8")


def script_from(name: str) -> str:
    """A module and those that it imports as one script. They must not use a name twice."""
    imports, waiting = {}, [name]
    for module in waiting:
        imports[module] = _IMPORT.findall(web_file(module))
        waiting += [each for each in imports[module] if each not in waiting]
    order = TopologicalSorter(imports).static_order()
    return "".join(_IMPORT.sub("", web_file(module)) for module in order)


def data_url(svg: bytes) -> str:
    """An SVG as an image, which is drawn once. Nothing in it can run or restyle the page."""
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"
