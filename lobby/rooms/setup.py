"""What a room plays."""

from dataclasses import dataclass

from shared import catalogue
from shared.game import ClockGame, Game
from shared.ghost import ROLE as GHOST
from shared.ghost import Ghost
from shared.simulation import Recipe
from shared.text import TITLE_MAX, one_line
from shared.wire.records import File, Setup


@dataclass(frozen=True)
class CheckedSetup:
    """A Setup that the game allows, with its content."""

    recipe: Recipe
    files: dict[str, File]
    title: str
    seed: int | None = None  # Unless each match draws its own.
    scored: bool = True  # False once a trial has shown that the game keeps no score.
    ghost: str = ""  # The name of the one in its last seat.

    @classmethod
    def of(cls, setup: Setup, content: dict[str, bytes]) -> "CheckedSetup":
        """Raises Refused."""
        game = catalogue.find(setup.game)
        recipe = game.recipe(
            mode=setup.mode, seats=setup.seats, options=setup.options, content=content
        )
        title = one_line(setup.title[:TITLE_MAX]) or game.title
        if not content.get(GHOST):
            return cls(recipe, setup.files, title)
        ghost = Ghost.read(content[GHOST])
        return cls(recipe, setup.files, title, ghost.seed, ghost=ghost.label)

    @property
    def game(self) -> Game:
        return catalogue.find(self.recipe.game)

    @property
    def drop_in(self) -> bool:
        """Whether a match starts with its empty seats too, for friends who come later."""
        return isinstance(self.game, ClockGame) and self.recipe.mode == "shared"

    def record(self, seats: int) -> Setup:
        recipe = self.recipe
        return Setup(recipe.game, recipe.mode, seats, recipe.options, self.files, self.title)
