"""The ways of playing a game. Only scores from the same one are ranked together."""

import hashlib
from collections.abc import Sequence

import msgspec

from shared.game import TIME_LIMIT, Game
from shared.ghost import ROLE as GHOST
from shared.ghost import Ghost
from shared.options import Number
from shared.race import lane_recipe
from shared.simulation import Mode, OptionValue, Recipe


class Variant(msgspec.Struct, frozen=True):
    """Its JSON names a table in the database."""

    rules: int
    mode: Mode | None
    crew: int  # How many played on one screen: 1 in a race.
    options: dict[str, OptionValue] | None  # None for an old result whose replay is gone.
    content: dict[str, str] = {}  # Hashes, by role.

    @classmethod
    def of(cls, recipe: Recipe, names: Sequence[str]) -> "Variant":
        """A race against a ghost goes on the table that the ghost's run is on."""
        lane, run = lane_recipe(recipe), recipe.content.get(GHOST)
        hashes = {role: hashlib.sha256(data).hexdigest() for role, data in lane.content.items()}
        if run and Ghost.read(run).alone and not recipe.options.get(TIME_LIMIT.key):
            return cls(recipe.rules, "shared", 1, lane.options, hashes)
        return cls(recipe.rules, recipe.mode, crew(recipe.mode, names), recipe.options, hashes)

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
                if value != "" and not (value == 0 and isinstance(option, Number) and option.zero):
                    parts.append(f"{option.label.lower()} {value}")
        if self.rules != game.rules:
            parts.append("earlier rules")
        return ", ".join(parts)


def crew(mode: Mode, names: Sequence[str]) -> int:
    """From the names at a match's seats, of which those that nobody ever took are empty."""
    return 1 if mode == "race" else sum(map(bool, names))
