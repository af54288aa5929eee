"""What a goals file may hold."""

from typing import Annotated, Any

from pydantic import BeforeValidator, model_validator

from murmel_sim.board.values import Length, at_least
from murmel_sim.common.files.fields import (
    FileModel,
    Listed,
    Name,
    Named,
    Switch,
    number,
    parse_amount,
    parse_name,
    parse_number,
    two_of,
)
from murmel_sim.common.files.yaml_document import fold
from murmel_sim.common.files.yaml_style import flow
from murmel_sim.common.tabletop.players import PLAYER_COLORS

FORMAT = 1
PLAYERS_NEED_GAMES = "'players' goes only with a measure of games, such as game_unfairness"
_MOST_CHOICES = 20


def _figure(value: object) -> float:
    if isinstance(value, str) and value.strip().endswith("%"):
        return parse_number(value.strip()[:-1]) / 100
    return parse_number(value)


def _between(convert: Any) -> BeforeValidator:
    def check(value: object) -> tuple[float, float]:
        low, high = map(convert, two_of(value, "[low, high]"))
        if low >= high:
            raise ValueError(f"the first number must be the lower one, not {low:g} and {high:g}")
        return low, high

    return BeforeValidator(check)


def _positive(convert: Any, or_zero: bool = False) -> BeforeValidator:
    def check(value: object) -> float:
        result: float = convert(value.strip().lstrip("±") if isinstance(value, str) else value)
        if result < 0 or not (result or or_zero):
            raise ValueError(f"must be {'0 or ' * or_zero}positive, not {result:g}")
        return result

    return BeforeValidator(check)


def _measure(value: object) -> object:
    return value if callable(value) else parse_name(value)


def _is_word(value: object) -> bool:
    return isinstance(value, str) and value.replace("_", "").isalpha()


def _resting(value: object) -> object:
    return [value] if isinstance(value, str) else value


Figure = Annotated[float, BeforeValidator(_figure)]
FileName = Annotated[Any, BeforeValidator(lambda path: parse_name(path and str(path)))]
Offsets = Named[Annotated[float, _positive(parse_amount, or_zero=True)]]
_Lengths = Annotated[
    Listed[Annotated[float, number(-5000, 5000, "mm")]], at_least(3, "three lengths")
]


class Varied(FileModel):
    """A range of numbers, a list to choose from, or values that change places."""

    between: Annotated[tuple[float, float], _between(parse_amount)] | None = None
    one_of: Listed[Any] | None = None
    shuffle: Switch = False
    mirror: Name | None = None
    step: Annotated[float, _positive(parse_amount)] | None = None

    @classmethod
    def _from_short_form(cls, value: Any) -> Any:
        if isinstance(value, str) and value.strip().casefold() == "shuffle":
            raise ValueError("write {shuffle: true}")
        if isinstance(value, list | tuple) and value and all(map(_is_word, value)):
            raise ValueError(
                f"a range needs numbers; to choose, write {{one_of: {flow([*value])}}}"
            )
        return {"between": value} if isinstance(value, list | tuple | str) else value

    @model_validator(mode="after")
    def _is_of_one_kind(self) -> "Varied":
        if (self.between is not None) + (self.one_of is not None) + self.shuffle != 1:
            raise ValueError("a value needs one of: [low, high] or between; one_of; shuffle: true")
        if self.step and not self.between:
            raise ValueError("'step' goes only with a range")
        if self.mirror and self.shuffle:
            raise ValueError("'mirror' does not go with 'shuffle'")
        if self.one_of is not None and not 2 <= len(self.one_of) <= _MOST_CHOICES:
            raise ValueError(f"one_of needs 2 to {_MOST_CHOICES} values, not {len(self.one_of)}")
        return self


class Wish(FileModel):
    """A measure with its bounds, a file of counted stops, one of a filmed path, or readings."""

    measure: Annotated[Any, BeforeValidator(_measure)] = None
    counts: FileName = None
    trace: FileName = None
    drop: Length | None = None
    rebounds: _Lengths | None = None
    run_up: Length | None = None
    shifts: _Lengths | None = None
    set: Named[Any] = {}  # noqa: RUF012
    between: Annotated[tuple[float, float], _between(_figure)] | None = None
    at_least: Figure | None = None
    at_most: Figure | None = None
    target: Figure | None = None
    within: Annotated[float, _positive(_figure)] | None = None
    weight: Annotated[float, number(0, 1000)] = 1.0
    start: Name | None = None
    resting: Annotated[Listed[Any], BeforeValidator(_resting)] = ()
    journey: Switch = False
    players: Annotated[int, number(2, len(PLAYER_COLORS), whole=True)] | None = None
    builds: Switch = True
    tolerance: Offsets = {}  # noqa: RUF012 (pydantic copies defaults)

    @model_validator(mode="after")
    def _has_one_kind_of_bounds(self) -> "Wish":
        if self.model_fields_set & {"drop", "rebounds", "run_up", "shifts"}:
            return self._as_readings()
        one_sided = self.at_least is not None or self.at_most is not None
        kinds = (self.between is not None) + one_sided + (self.target is not None)
        if [self.measure, self.counts, self.trace].count(None) != 2:
            raise ValueError("a goal needs either a 'measure', a file of 'counts', or a 'trace'")
        if self.trace and (odd := self.model_fields_set - {"trace", "set", "weight", "between"}):
            raise ValueError(
                f"a trace takes only 'set', 'weight' and 'between', and no '{min(odd)}'"
            )
        if self.counts and (kinds or self.within or self.tolerance):
            raise ValueError("counts are the target themselves, and take no bounds or tolerance")
        if self.counts and self.players:
            raise ValueError(PLAYERS_NEED_GAMES)
        if self.measure and kinds != 1:
            raise ValueError("a goal needs one of: between; at_least or at_most; target and within")
        if (self.target is None) != (self.within is None):
            raise ValueError("'target' and 'within' go together")
        if self.at_least is not None and self.at_most is not None and self.at_least >= self.at_most:
            raise ValueError("at_least must be below at_most")
        return self

    def _as_readings(self) -> "Wish":
        given = {key for key in self.model_fields_set if getattr(self, key)}
        if given == {"drop", "rebounds"}:
            if not all(0 <= mm < (self.drop or 0) for mm in self.rebounds or ()):
                raise ValueError("each rebound must lie between 0 and the drop, in mm")
        elif given != {"run_up", "shifts", "set"} or list(map(fold, self.set)) != ["tilt"]:
            raise ValueError(
                "readings are either 'drop' and 'rebounds', or 'run_up', 'shifts' and a 'set' "
                "with just the tilt"
            )
        return self


class GoalsFile(FileModel):
    format: Annotated[int, number(1, FORMAT, whole=True)] = FORMAT
    vary: Named[Varied] = {}  # noqa: RUF012
    goals: Listed[Wish]
    games_factor: Annotated[int, number(1, 100, whole=True)] = 1
    tolerance: Offsets = {}  # noqa: RUF012
