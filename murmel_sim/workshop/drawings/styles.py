"""The styles of an SVG's elements. tinycss2 reads the CSS, and cssselect2 ranks its rules."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Any
from xml.etree import ElementTree as ET

import cssselect2
import tinycss2
from tinycss2.color4 import parse_color

from murmel_sim.workshop.drawings.shapes import OUTSIDE, RGB

Properties = dict[str, str]

_INHERITED = {
    "color": "black",
    "fill": "black",
    "fill-opacity": "1",
    "font-size": "",
    "stroke": "none",
    "stroke-dasharray": "none",
    "stroke-opacity": "1",
    "stroke-width": "1",
    "visibility": "visible",
}
_PAINTS = ("color", "fill", "stroke", "stop-color")
_NO_COLOR = (128, 128, 128)


class Stylesheet:
    """All of a file's styles, wherever they stand."""

    def __init__(self, root: ET.Element, skipped: Counter[str]) -> None:
        self._skipped, self._matcher = skipped, cssselect2.Matcher()
        self._by_link = {f"#{element.get('id')}": element for element in root.iter()}
        for sheet in root.iterfind(".//{*}style"):
            if _is_for_screens(sheet.get("media", "")):
                self._add_rules(tinycss2.parse_stylesheet("".join(sheet.itertext())))
        elements = cssselect2.ElementWrapper.from_xml_root(root).iter_subtree()
        self._own = {each.etree_element: self._declared(each) for each in elements}

    def properties(self, element: ET.Element, outer: Properties = _INHERITED) -> Properties:
        """Its attributes, overruled by its styles, with what it inherits from ``outer``."""
        found = {name: outer[name] for name in _INHERITED}
        for name, value in self._own[element].items():
            if value == "inherit" and name in outer:
                found[name] = outer[name]
            elif value == "initial" and name in _INHERITED:
                found[name] = _INHERITED[name]
            elif value not in ("", "inherit", "initial", "unset"):
                found[name] = value
        return found

    def linked(self, element: ET.Element) -> ET.Element | None:
        return self._by_link.get(link_of(element))

    def paint(self, properties: Properties, name: str) -> RGB | None:
        """Return the fill or the stroke, if it shows. One that has no single colour is grey."""
        first, *more = _tokens(properties[name])
        if _word(first) == "none" or is_zero(properties.get(f"{name}-opacity", "1")):
            return None
        if (link := _url(first)) is not None:
            if link in self._by_link or not more:
                return self._gradient(self._by_link.get(link))
            return self.paint(properties | {name: tinycss2.serialize(more)}, name)
        if _word(first) == "currentcolor":
            first = _tokens(properties["color"])[0]
        if (color := _color(first)) is None:
            self._skipped[f"the colour {first.serialize()[:40]}, which cannot be read"] += 1
            return _NO_COLOR
        return color[0] if color[1] else None

    def _gradient(self, gradient: ET.Element | None) -> RGB:
        """Inkscape's swatches are gradients of one colour."""
        if gradient is not None and not len(gradient):
            gradient = self.linked(gradient)
        stops = [] if gradient is None else gradient.findall("{*}stop")
        colors = {
            self.paint({"stop-color": "black"} | self.properties(s), "stop-color") for s in stops
        }
        return (colors.pop() if len(colors) == 1 else None) or _NO_COLOR

    def _add_rules(self, rules: Iterable[Any]) -> None:
        for rule in rules:
            if rule.type == "qualified-rule":
                try:
                    selectors = cssselect2.compile_selector_list(rule.prelude)
                except cssselect2.SelectorError:
                    self._skipped["style rule whose selector cannot be read"] += 1
                    continue
                for selector in selectors:
                    self._matcher.add_selector(selector, tinycss2.serialize(rule.content))
            elif rule.type == "at-rule":
                name, condition = rule.lower_at_keyword, tinycss2.serialize(rule.prelude)
                if name == "media" and _is_for_screens(condition):
                    self._add_rules(tinycss2.parse_rule_list(rule.content or ()))
                elif name not in ("charset", "font-face", "namespace"):
                    self._skipped[OUTSIDE if name == "import" else f"style rule @{name}"] += 1

    def _declared(self, element: Any) -> Properties:
        own = {name: value.strip() for name, value in element.etree_element.items()}
        blocks = [block for _, _, pseudo, block in self._matcher.match(element) if not pseudo]
        declarations = (d for block in (*blocks, own.get("style", "")) for d in _parsed(block))
        for _, name, value in sorted(declarations, key=lambda declaration: declaration[0]):
            # Programs write a plain colour first, for readers that do not know the next.
            if name not in _PAINTS or name not in own or _is_known_paint(value):
                own[name] = value
        return own


def link_of(element: ET.Element) -> str:
    return element.get("href") or element.get("{http://www.w3.org/1999/xlink}href", "")


def is_zero(value: str) -> bool:
    """Whether it has numbers, and all are 0."""
    numbers = [token.value for token in _tokens(value) if hasattr(token, "int_value")]
    return bool(numbers) and not any(numbers)


def is_dashed(pattern: str) -> bool:
    lengths = [token.value for token in _tokens(pattern) if hasattr(token, "int_value")]
    return any((lengths * 2)[1::2])


def _is_for_screens(media: str) -> bool:
    return any(each.strip() in ("", "all", "screen") for each in media.lower().split(","))


@lru_cache(maxsize=256)
def _parsed(block: str) -> list[tuple[bool, str, str]]:
    """Return for each declaration whether it is important, its name and its value."""

    return [
        (each.important, each.lower_name, value)
        for each in tinycss2.parse_blocks_contents(tinycss2.parse_component_value_list(block, True))
        if each.type == "declaration"
        if (value := "".join(_word(token) or token.serialize() for token in each.value).strip())
    ]


@lru_cache(maxsize=256)
def _tokens(value: str) -> list[Any]:
    tokens = tinycss2.parse_component_value_list(value, skip_comments=True)
    return [token for token in tokens if token.type != "whitespace"]


def _word(token: Any) -> str:
    return str(token.lower_value) if token.type == "ident" else ""


def _url(token: Any) -> str | None:
    if token.type == "function" and token.lower_name == "url":
        return "".join(each.value for each in token.arguments if each.type == "string")
    return str(token.value) if token.type == "url" else None


def _is_known_paint(value: str) -> bool:
    first = _tokens(value)[0]
    words = ("none", "currentcolor", "inherit", "initial", "unset")
    return _word(first) in words or _url(first) is not None or _color(first) is not None


def _color(token: Any) -> tuple[RGB, float] | None:
    """Return the colour and its opacity."""
    color = parse_color(token)
    if color is None or isinstance(color, str) or color.space not in ("srgb", "hsl", "hwb"):
        return None
    red, green, blue = (round(255 * (part or 0)) for part in color.to("srgb").coordinates)
    return (red, green, blue), color.alpha
