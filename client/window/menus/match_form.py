"""A match that is still being chosen."""

import contextlib
import secrets
from collections.abc import Callable
from dataclasses import dataclass, field

from client import profiles
from client.settings import Settings
from shared import catalogue
from shared.errors import Refused
from shared.game import Game
from shared.options import FileName, Number, Option, resolve
from shared.profiles.profile import Profile
from shared.programs import Program
from shared.simulation import Mode, OptionValue, Recipe
from shared.wire.records import File, Setup

MODES: dict[Mode, str] = {"shared": "one screen", "race": "race"}
_SEATS_AT_FIRST = 4  # In a room, where they need not all be filled.


def with_mode(title: str, mode: Mode | None) -> str:
    return f"{title} race" if mode == "race" else title


def shown(option: Option, value: OptionValue) -> str:
    return option.zero if isinstance(option, Number) and option.zero and not value else str(value)


@dataclass(eq=False)
class MatchForm:
    game: Game
    offline: bool
    title: str
    mode: Mode
    seats: int
    chosen: dict[str, OptionValue] = field(default_factory=dict)  # Options, of any mode.
    content: dict[str, bytes] = field(default_factory=dict)
    kept: dict[str, File] = field(default_factory=dict)  # Content that the server already has.
    profile: Profile | None = None
    people: int = 1  # Who are there to play, each of whom is proposed a seat.
    scored: bool = False  # Whether to play with the profile.
    # For a listing that suits both computers: the other one, and what opens it for that.
    elsewhere: tuple[str, Callable[[], object]] | None = None

    @classmethod
    def of_game(cls, game: Game, settings: Settings, offline: bool) -> "MatchForm":
        allowed = game.seats[game.default_mode]
        seats = allowed[0] if offline else min(max(_SEATS_AT_FIRST, allowed[0]), allowed[-1])
        form = cls(game, offline, game.title, game.default_mode, seats)
        saved = settings.defaults.get(game.id, {})
        for option in (option for mode in game.seats for option in game.options_in(mode)):
            with contextlib.suppress(KeyError, Refused):
                form.chosen[option.key] = option.check(saved[option.key])
        return form

    @classmethod
    def of_program(cls, program: Program, settings: Settings, offline: bool) -> "MatchForm":
        form = cls.of_game(catalogue.find(program.game), settings, offline)
        form.title, form.content = program.title, dict(program.content)
        return form

    @classmethod
    def of_setup(cls, setup: Setup) -> "MatchForm":
        game = catalogue.find(setup.game)
        mode = setup.mode or game.default_mode
        seats = setup.seats or game.seats[mode][0]
        title = setup.title or game.title
        return cls(game, False, title, mode, seats, dict(setup.options), kept=dict(setup.files))

    def has(self, role: str) -> bool:
        return role in self.content or role in self.kept

    def use(self, profile: Profile) -> None:
        profiles.meet(profile)
        self.profile, self.scored = profile, True
        if not self.offline:
            self.set_mode("race")

    def set_mode(self, mode: Mode) -> None:
        self.mode, self.seats = mode, self.game.seats_for(mode, max(self.seats, self.people))

    def seat(self, people: int) -> None:
        self.people = people
        self.set_mode(self.mode)

    def choose(self, option: Option, value: OptionValue) -> None:
        self.chosen[option.key] = option.check(value)
        if isinstance(option, FileName):
            self.kept.pop(option.key, None)

    @property
    def options(self) -> dict[str, OptionValue]:
        options = self.game.options_in(self.mode)
        asked = {o.key: self.chosen[o.key] for o in options if o.key in self.chosen}
        return resolve(options, asked, self.offline)

    def save_as_default(self, settings: Settings) -> None:
        """Only what differs is stored, so the rest can differ between offline and a room."""
        if settings.problem:
            raise Refused(f"the options were not saved, because {settings.problem}")
        usual = resolve(self.game.options_in(self.mode), {}, self.offline)
        others = {
            k: v for k, v in settings.defaults.get(self.game.id, {}).items() if k not in usual
        }
        changed = {key: value for key, value in self.options.items() if value != usual[key]}
        settings.defaults[self.game.id] = others | changed
        settings.save()

    def own_content(self) -> dict[str, bytes]:
        """Reads the files that the options name. Raises ZedcadeError."""
        wanted = {key: "" if key in self.kept else value for key, value in self.options.items()}
        return self.game.gather(wanted) | self.content

    def recipe(self) -> Recipe:
        return self.game.recipe(
            mode=self.mode,
            seats=self.seats,
            seed=secrets.randbits(32),
            options=self.options,
            content=self.own_content(),
        )
