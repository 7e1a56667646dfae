"""The profiles that the player has taught or been given, found by their program's content."""

import logging
from pathlib import Path

from shared import catalogue, files
from shared.errors import Refused, ZedcadeError
from shared.game import ClockGame
from shared.profiles.profile import FILE_BYTES_MAX, ROLE, Profile, fingerprint, read_profile
from shared.profiles.scored import with_profile
from shared.simulation import Recipe
from shared.text import file_stem

log = logging.getLogger(__name__)

_met: dict[tuple[str, str], Profile] = {}  # Offered since starting, and not kept.


def folder() -> Path:
    return files.data_folder() / "profiles"


def read(path: Path) -> Profile:
    return read_profile(files.read(path, FILE_BYTES_MAX), path.name)


def keep(profile: Profile) -> Path:
    """In place of any earlier one for its program, which is set aside."""
    ending = f"-{profile.program[:12]}.toml"
    path = min(folder().glob(f"*{ending}"), default=None)
    if path and files.read(path) != profile.written():
        files.write(path.with_suffix(".old"), files.read(path))
    path = path or folder() / f"{file_stem(profile.title) or profile.machine}{ending}"
    files.write(path, profile.written())
    return path


def meet(profile: Profile) -> None:
    """`find` falls back on it from now on."""
    _met[profile.machine, profile.program] = profile


def find(recipe: Recipe, beside: Path | None = None) -> Profile | None:
    """Among the player's own, or else in a file of the program's name. Raises ZedcadeError."""
    wanted = recipe.game, fingerprint(recipe)
    for path in sorted(folder().glob(f"*-{wanted[1][:12]}.toml")):
        if ((profile := read(path)).machine, profile.program) == wanted:
            return profile
    if beside and (path := beside.with_suffix(".toml")).is_file():
        try:
            if ((profile := read(path)).machine, profile.program) == wanted:
                return profile
        except ZedcadeError as error:  # It may be some other program's file.
            log.warning("%s", error)
    return _met.get(wanted)


def applied(recipe: Recipe, profile: Profile) -> Recipe:
    game = catalogue.find(recipe.game)
    if not (isinstance(game, ClockGame) and ROLE in game.roles):
        raise Refused(f"{game.title} keeps its own score, and takes no profile")
    return with_profile(game, recipe, profile)
