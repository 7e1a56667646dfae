"""From what someone typed on the command line to a recipe."""

import sys
from collections.abc import Sequence
from pathlib import Path

from client import profiles, programs
from shared import catalogue, files
from shared.errors import Refused
from shared.options import Number
from shared.programs import read_files
from shared.simulation import SEATS_MAX, Mode, OptionValue, Recipe

BARE_MACHINES = {"spectrum48": ("spectrum", "48"), "spectrum128": ("spectrum", "128")}
_MEMBERS_LISTED_MAX = 8


def game_names() -> list[str]:
    return [*(game.id for game in catalogue.GAMES), *BARE_MACHINES]


def game_or_file(text: str) -> str | Path:
    names = game_names()
    if text.lower() in names:
        return text.lower()
    try:
        if Path(text).exists():
            return Path(text)
    except (OSError, ValueError):
        pass
    raise Refused(f"{text!r} is neither a file nor a game: the games are {', '.join(names)}")


def _pairs(options: Sequence[str]) -> dict[str, str]:
    pairs = {}
    for option in options:
        key, equals, value = option.partition("=")
        if not equals:
            raise Refused(f"write --option KEY=VALUE, not {option!r}")
        pairs[key.strip().lower()] = value
    return pairs


def make_recipe(
    source: str | Path,
    options: Sequence[str],
    *,
    others: Sequence[Path] = (),
    rom: Path | None = None,
    profile: Path | None = None,
    mode: Mode | None = None,
    seats: int | None = None,
    seed: int = 0,
    offline: bool = False,
    until_ready: bool = False,
) -> tuple[Recipe, str]:
    """The recipe for a game's id or a program's file, and its title.

    `others` are the program's further files.
    """
    if others and not isinstance(source, Path):
        raise Refused(f"{source} is a game, and takes no files")
    asked = _pairs(options)
    implied: dict[str, OptionValue] = {}
    content: dict[str, bytes] = {}
    title = ""
    if isinstance(source, Path):
        member, machine = asked.pop("member", None), asked.pop("machine", None)
        # What else was asked for may tell which machine a listing is for.
        hint = "spectrum" if "model" in asked else "vz200" if rom or until_ready else None
        hint = profiles.read(profile).machine if profile else hint
        program = programs.opened(read_files([source, *others]), machine, member, hint)
        if program.members:
            first, *rest = program.members
            listed = ", ".join(
                rest[:_MEMBERS_LISTED_MAX] + ["..."] * (len(rest) > _MEMBERS_LISTED_MAX)
            )
            note = f"{first} starts: --option member=NAME chooses another ({listed})"
            print(f"zedcade: {note}", file=sys.stderr)
        for note in program.notes:
            print(f"zedcade: {note}", file=sys.stderr)
        source, title, content = program.game, program.title, dict(program.content)
    elif source in BARE_MACHINES:
        source, implied["model"] = BARE_MACHINES[source]
    game = catalogue.find(source)
    if rom:
        content["rom"] = files.read(rom)
    if "players" in asked:
        allowed = game.seats.get(mode or game.default_mode, range(1, SEATS_MAX + 1))
        players = Number("players", "Players", allowed[0], allowed[-1], 1).check(
            asked.pop("players")
        )
        seats = players if seats is None else seats
    recipe = game.recipe(
        mode=mode, seats=seats, seed=seed, options=implied | asked, content=content, offline=offline
    )
    recipe.content.update(game.gather(recipe.options))
    if profile:
        recipe = profiles.applied(recipe, profiles.read(profile))
    return recipe, title or game.title
