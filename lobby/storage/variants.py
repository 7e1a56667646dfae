"""The ways of playing a game. Only scores from the same one are ranked together."""

import hashlib
from collections.abc import Sequence

import msgspec

from shared.game import TIME_LIMIT, Game
from shared.ghost import ROLE as GHOST
from shared.ghost import Ghost
from shared.goal import Goal
from shared.options import Number, Option
from shared.profiles.profile import ROLE as PROFILE
from shared.profiles.profile import profile_of
from shared.race import lane_recipe
from shared.simulation import Mode, OptionValue, Recipe
from shared.text import one_line
from shared.words import counted


class Variant(msgspec.Struct, frozen=True, omit_defaults=True):
    """Its JSON names a table in the database."""

    rules: int
    mode: Mode | None
    crew: int  # How many played on one screen: 1 in a race.
    options: dict[str, OptionValue] | None  # None for an old result whose replay is gone.
    content: dict[str, str] = {}  # Hashes, by role.
    title: str = ""  # Of a program.
    goal: Goal = Goal()

    @classmethod
    def of(cls, recipe: Recipe, names: Sequence[str]) -> "Variant":
        """A race against a ghost goes on the table that the ghost's run is on."""
        lane, run = lane_recipe(recipe), recipe.content.get(GHOST)
        hashes = {role: hashlib.sha256(data).hexdigest() for role, data in lane.content.items()}
        profile = profile_of(recipe)
        taught = (one_line(profile.title), profile.goal) if profile else ("", Goal())
        if run and Ghost.read(run).alone and not recipe.options.get(TIME_LIMIT.key):
            return cls(recipe.rules, "shared", 1, lane.options, hashes, *taught)
        size = crew(recipe.mode, names)
        return cls(recipe.rules, recipe.mode, size, recipe.options, hashes, *taught)

    @classmethod
    def parse(cls, key: str) -> "Variant":
        return msgspec.json.decode(key, type=cls)

    def key(self) -> str:
        return msgspec.json.encode(self, order="sorted").decode()

    def described(self, game: Game) -> str:
        together = f"{self.crew} together" if self.crew > 1 else "alone"
        parts = [] if self.mode is None else ["race" if self.mode == "race" else together]
        if self.mode is None or self.options is None:
            parts.append("options unknown")
        else:
            for option in game.options_in(self.mode):
                value = self.options.get(option.key, "")
                if said := _said(option, value):
                    parts.append(said)
        if self.goal.target:
            parts.append(f"to {self.goal.target:,}")
        if self.content.get(PROFILE):  # Or a changed profile's table would look like the old one's.
            parts.append(f"profile {self.content[PROFILE][:4]}")
        if self.rules != game.rules:
            parts.append("earlier rules")
        return ", ".join(parts)


def _said(option: Option, value: OptionValue) -> str:
    """Such as "3 levels", or nothing for what goes without saying."""
    if option is TIME_LIMIT:
        return counted(int(value), "minute") if value else ""
    if isinstance(option, Number) and option.label.endswith("s"):
        return counted(int(value or 0), option.label.lower()[:-1])
    usual = value == option.default or value == ""
    return "" if usual else f"{option.label.lower()} {value}"


def crew(mode: Mode, names: Sequence[str]) -> int:
    """From the names at a match's seats, of which those that nobody ever took are empty."""
    return 1 if mode == "race" else sum(map(bool, names))
