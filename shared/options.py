"""A game's options: what they may be, and checking what people ask for."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from shared.errors import Refused
from shared.simulation import OptionValue


@dataclass(frozen=True)
class Number:
    key: str
    label: str
    low: int
    high: int
    default: int
    help: str = ""
    zero: str = ""  # What 0 means, if not the number: "off".
    stride: int = 1  # How far one click moves it.
    offline: int | None = None  # The default offline, if that differs.

    def check(self, value: OptionValue) -> int:
        text = str(value).strip().lower()
        if self.zero and text == self.zero:
            return 0
        if re.fullmatch(r"[+-]?[0-9]{1,9}", text) and self.low <= int(text) <= self.high:
            return int(text)
        raise Refused(
            f"{self.key} must be a whole number from {self.low} to {self.high}, not {_shown(value)}"
        )


@dataclass(frozen=True)
class Choice:
    key: str
    label: str
    choices: tuple[str, ...]  # In lower case.
    help: str = ""
    usual: int = 0  # Which of them is the default.

    @property
    def default(self) -> str:
        return self.choices[self.usual]

    def check(self, value: OptionValue) -> str:
        if (text := str(value).strip().lower()) in self.choices:
            return text
        raise Refused(f"{self.key} must be {' or '.join(self.choices)}, not {_shown(value)}")


@dataclass(frozen=True)
class FileName:
    """Names one of the user's files, which `Game.gather` turns into content of the same role."""

    key: str
    label: str
    help: str = ""
    default: str = ""
    shipped: Callable[[], Mapping[str, bytes]] = dict  # Those that come with the game, by name.

    def check(self, value: OptionValue) -> str:
        if len(text := str(value).strip()) <= 40 and text.isprintable():
            return text
        raise Refused(f"{self.key} must be a short name, not {_shown(value)}")


Option = Number | Choice | FileName


def resolve(
    options: Sequence[Option], asked: Mapping[str, OptionValue], offline: bool = False
) -> dict[str, OptionValue]:
    """A value for every option: the one asked for, checked, or else the default."""
    keys = [option.key for option in options]
    for key in asked:
        if key not in keys:
            known = f"the options are {', '.join(keys)}" if keys else "this game has none"
            raise Refused(f"there is no option {_shown(key)}: {known}")
    return {
        option.key: option.check(asked.get(option.key, _default(option, offline)))
        for option in options
    }


def _default(option: Option, offline: bool) -> OptionValue:
    if offline and isinstance(option, Number) and option.offline is not None:
        return option.offline
    return option.default


def _shown(value: OptionValue) -> str:
    return repr(value[:40] if isinstance(value, str) else value)
