"""Schema fields that turn typed text into the value meant, or say why they cannot."""

import math
import numbers
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, model_validator

from murmel_sim.common.files.problems import KeyPath, is_control, nearest, quote, unknown
from murmel_sim.common.files.yaml_document import DECIMAL_COMMA, fold

_LONGEST_NAME = 200
_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:e[+-]?\d+)?) *(.*)", re.DOTALL)
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_TYPOGRAPHY = str.maketrans("−–‒‐‑", "-----", "“”„‘’")
_UNIT_SPELLINGS = {
    "": (),
    "mm": ("mm",),
    "mm/s": ("mm/s",),
    "s": ("s", "sec", "second", "seconds"),
    "g": ("g", "gram", "grams"),
    "g·mm": ("g·mm", "g mm", "gmm", "g*mm"),
    "g·mm/°": ("g·mm/°", "g mm/°", "g·mm/deg", "g mm/deg"),
    "°/s": ("°/s", "º/s", "deg/s", "degrees/s"),
    "degrees": ("°", "º", "˚", "deg", "degree", "degrees"),
}
_SWITCH_WORDS = dict.fromkeys(("true", "yes", "on", "1"), True)
_SWITCH_WORDS |= dict.fromkeys(("false", "no", "off", "0"), False)
_NOTHING = (None, "~", "null", "Null", "NULL")


def describe(value: object) -> str:
    if value is None:
        return "nothing"
    if isinstance(value, Mapping):
        return "a mapping"
    return "a list" if isinstance(value, list | tuple) else quote(value)


def parse_number(value: object, unit: str = "") -> float:
    """The finite number that was meant.

    >>> parse_number("2,5 mm", "mm"), parse_number("010"), parse_number("−1e-3")
    (2.5, 10.0, -0.001)
    """
    if isinstance(value, bool) or not isinstance(value, numbers.Real | str):
        raise ValueError(f"expected a number, found {describe(value)}")
    text = str(value).translate(_TYPOGRAPHY).strip().lower()
    if re.fullmatch(r"[+-]?\.?(nan|inf|infinity)", text):
        raise ValueError(f"{quote(value)} is not a finite number (NaN and infinity are refused)")
    match = _NUMBER.fullmatch(text)
    if not match or re.match(r"[\d.,:_+-]", match[2]):
        raise ValueError(f"expected a number, found {quote(value)}")
    digits, typed_unit = match.groups()
    if typed_unit and typed_unit not in _UNIT_SPELLINGS[unit]:
        wanted = f"is in {unit}" if unit else "has no unit"
        raise ValueError(f"wrong unit {quote(typed_unit)} in {quote(value)}; this value {wanted}")
    if _MAYBE_THOUSANDS.fullmatch(digits):
        readings = f"{digits.replace(',', '')} or {digits.replace(',', '.')}"
        raise ValueError(f"the comma in {quote(value)} is ambiguous; write {readings}")
    result = float(digits.replace(",", "."))
    if not math.isfinite(result):
        raise ValueError(f"{quote(value)} is not a finite number")
    return result


def parse_amount(value: object) -> float:
    """A number for a value that is named by its path, in whichever unit that has."""
    for unit in _UNIT_SPELLINGS:
        with suppress(ValueError):
            return parse_number(value, unit)
    return parse_number(value)


def two_of(value: object, form: str) -> tuple[Any, Any]:
    """The items of a list that must have two. ``form`` shows it in messages, as "[x, y]" does."""
    if not isinstance(value, list | tuple):
        raise ValueError(f"expected {form}, found {describe(value)}")
    if len(value) != 2:
        hint = f"; {DECIMAL_COMMA}" if len(value) in (3, 4) else ""
        raise ValueError(f"expected the two numbers of {form}, found {len(value)}{hint}")
    return value[0], value[1]


def number(low: float, high: float, unit: str = "", whole: bool = False) -> BeforeValidator:
    def convert(value: object) -> float:
        result = parse_number(value, unit)
        if whole and not result.is_integer():
            raise ValueError(f"expected a whole number, found {quote(value)}")
        if not low <= result <= high:
            span = f"{low:g} to {high:g} {unit}".strip()
            raise ValueError(f"{result:g} is outside the limits, {span}")
        return result

    return BeforeValidator(convert)


def choice(kind: str, *choices: str) -> BeforeValidator:
    def convert(value: object) -> str:
        word = parse_name(value)
        folded = word.casefold().replace("colour", "color")
        if folded not in choices:
            raise ValueError(unknown(kind, word, choices))
        return folded

    return BeforeValidator(convert)


def parse_name(value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise ValueError(f"expected a name, found {describe(value)}")
    name = unicodedata.normalize("NFC", value.strip())
    if any(map(is_control, name)):
        raise ValueError(f"{quote(name)} holds a control character or a line break")
    if len(name) > _LONGEST_NAME:
        raise ValueError(f"{quote(name)} is longer than the limit of {_LONGEST_NAME} characters")
    return name


def _parse_switch(value: object) -> bool:
    word = str(value).translate(_TYPOGRAPHY).strip().casefold()
    if word not in _SWITCH_WORDS:
        raise ValueError(f"expected true or false, found {describe(value)}")
    return _SWITCH_WORDS[word]


Name = Annotated[str, BeforeValidator(parse_name)]
Switch = Annotated[bool, BeforeValidator(_parse_switch)]

_Part = TypeVar("_Part")
# A heading whose entries were all deleted or commented out is an empty section.
Named = Annotated[dict[Name, _Part], BeforeValidator(lambda v: {} if v in _NOTHING else v)]
Listed = Annotated[tuple[_Part, ...], BeforeValidator(lambda v: () if v in _NOTHING else v)]


@dataclass(frozen=True)
class _UnknownKey:
    """Stands in for an unknown key's value, to carry the valid keys into pydantic's error."""

    valid: tuple[str, ...]


class FileModel(BaseModel):
    """A frozen mapping in a file, whose keys may be in any letter case."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    list_key: ClassVar[str] = ""  # A plain list is short for this key.

    @classmethod
    def _from_short_form(cls, value: Any) -> Any:
        """Turn another way of writing this model into its mapping."""
        return {cls.list_key: value} if cls.list_key and isinstance(value, list | tuple) else value

    @model_validator(mode="before")
    @classmethod
    def _with_folded_keys(cls, value: Any) -> Any:
        value = cls._from_short_form({} if value is None else value)
        if not isinstance(value, Mapping):
            return value
        if len(folded := [fold(str(key)) for key in value]) > len(set(folded)):
            raise ValueError(f"duplicate key {quote(max(folded, key=folded.count))}")
        stray = _UnknownKey(tuple(cls.model_fields))
        return dict(
            (fold(key), item) if fold(key) in stray.valid else (key, stray)
            for key, item in ((str(key), item) for key, item in value.items())
        )


@dataclass(frozen=True)
class Fault:
    """What is wrong at a path, before it has been given a line and a column."""

    path: KeyPath
    message: str
    in_key: bool = False


def faults_of(error: ValidationError) -> list[Fault]:
    """Pydantic's findings in our words."""
    details = error.errors()
    misspelt = {
        (*detail["loc"][:-1], nearest(str(detail["loc"][-1]), detail["input"].valid))
        for detail in details
        if detail["type"] == "extra_forbidden"
    }
    faults = []
    for detail in details:
        path, kind, found = detail["loc"], detail["type"], detail["input"]
        in_key = path[-1:] == ("[key]",)
        if kind == "extra_forbidden":
            faults.append(Fault(path, _unknown_key(str(path[-1]), found.valid), in_key=True))
        elif kind == "missing":
            if path not in misspelt:
                faults.append(Fault(path, "is required, but missing"))
        elif kind == "value_error":
            faults.append(Fault(path[:-1] if in_key else path, str(detail["ctx"]["error"]), in_key))
        else:
            wanted = "a list" if kind == "tuple_type" else "'key: value' entries"
            faults.append(Fault(path, f"expected {wanted}, found {describe(found)}"))
    return faults


def _unknown_key(key: str, valid: tuple[str, ...]) -> str:
    if ":" in key:
        return f"unknown key {quote(key)}; put a space after the colon"
    return unknown("key", key, valid)
