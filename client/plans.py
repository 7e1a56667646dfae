"""A tournament's plan as a file. See docs/games-night.md."""

import contextlib
import hashlib
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec
import tomlkit
from msgspec import Meta, Struct, structs

from client import profiles
from client.recipes import BARE_MACHINES, game_names, make_recipe
from shared import catalogue, files, toml
from shared.errors import BadData, Refused, ZedcadeError
from shared.simulation import Mode, OptionValue
from shared.text import TITLE_MAX, checked, file_stem
from shared.tournament.contest import ROUNDS_MAX, Format
from shared.wire.records import Setup, files_of
from shared.wire.tournaments import EVENING, MINUTES_MAX, Plan, PlannedRound

FORMAT = 1
FILE_BYTES_MAX = 256 * 1024


class RoundFile(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    game: str = ""
    file: str = ""
    mode: Mode | None = None
    profile: str = ""
    seats: Annotated[int, Meta(ge=1, le=99)] | None = None
    minutes: Annotated[int, Meta(ge=0, le=MINUTES_MAX)] = 0
    options: dict[str, OptionValue] = {}


class PlanFile(Struct, frozen=True, forbid_unknown_fields=True):
    version: Annotated[int, Meta(ge=1)] = FORMAT
    name: str = ""
    format: Format = "league"
    rounds: list[RoundFile] = msgspec.field(default_factory=list, name="round")


class Prepared(NamedTuple):
    plan: Plan
    content: dict[str, bytes]  # For the session to offer.


def evening() -> PlanFile:
    rounds = [
        RoundFile(setup.game, mode=setup.mode, minutes=minutes, options=setup.options)
        for setup, minutes in map(structs.astuple, EVENING.rounds)
    ]
    return PlanFile(FORMAT, EVENING.name, EVENING.format, rounds)


def folder() -> Path:
    return files.data_folder() / "plans"


def saved() -> list[Path]:
    return sorted(folder().glob("*.toml"))


def read(path: Path) -> PlanFile:
    """The paths in it come back whole. Raises ZedcadeError."""
    plan = toml.read(files.read_text(path, FILE_BYTES_MAX), PlanFile, path.name, FORMAT)
    if not 1 <= len(plan.rounds) <= ROUNDS_MAX:
        raise BadData(
            f"{path.name} has {len(plan.rounds)} [[round]] tables, and needs 1 to {ROUNDS_MAX}"
        )

    def whole(name: str) -> str:
        # A plan that was written on Windows must also work elsewhere.
        return name and str(path.absolute().parent / files.typed_path(name.replace("\\", "/")))

    rounds = [
        structs.replace(
            it, game=it.game.strip().lower(), file=whole(it.file), profile=whole(it.profile)
        )
        for it in plan.rounds
    ]
    return structs.replace(plan, name=plan.name.strip() or path.stem[:TITLE_MAX], rounds=rounds)


def path_for(plan: PlanFile) -> Path:
    return folder() / f"{file_stem(plan.name) or 'plan'}.toml"


def write(plan: PlanFile, path: Path) -> None:
    def near(name: str) -> str:
        with contextlib.suppress(ValueError):
            return Path(name).relative_to(path.parent).as_posix()
        return name

    rounds = [structs.replace(r, file=near(r.file), profile=near(r.profile)) for r in plan.rounds]
    table = msgspec.to_builtins(structs.replace(plan, version=FORMAT, rounds=rounds))
    files.write(path, tomlkit.dumps(table).encode(errors="replace"))


def keep_program(name: str, data: bytes) -> Path:
    """For one that is nowhere else on this computer. `name` may come from a server."""
    stem, ending = file_stem(Path(name).stem) or "program", file_stem(Path(name).suffix)
    path = (
        folder() / "programs" / hashlib.sha256(data).hexdigest()[:12] / f"{stem}.{ending or 'bin'}"
    )
    files.write(path, data)
    return path


def prepare(plan: PlanFile) -> Prepared:
    """It reads every program, which can take seconds. Raises ZedcadeError, naming the round."""
    name = checked(plan.name, "a tournament's name", TITLE_MAX)
    rounds = []
    content: dict[str, bytes] = {}
    for number, asked in enumerate(plan.rounds, 1):
        try:
            setup, by_role = _set_up(asked)
        except ZedcadeError as error:
            raise Refused(f"round {number}: {error}") from None
        rounds.append(PlannedRound(setup, asked.minutes))
        content |= {f"{number} {role}": data for role, data in by_role.items()}
    return Prepared(Plan(name, plan.format, rounds), content)


def _set_up(asked: RoundFile) -> tuple[Setup, dict[str, bytes]]:
    if bool(asked.game) == bool(asked.file):
        raise Refused("give a game or a file" + ", not both" * bool(asked.game))
    if asked.game and asked.game not in game_names():
        raise Refused(
            f"there is no game {asked.game[:40]!r}: the games are {', '.join(game_names())}"
        )
    path = Path(asked.file) if asked.file else None
    raced = path or asked.game in BARE_MACHINES or "race" in catalogue.find(asked.game).seats
    recipe, title = make_recipe(
        path or asked.game,
        [f"{key}={value}" for key, value in asked.options.items()],
        profile=Path(asked.profile) if asked.profile else None,
        mode=asked.mode or ("race" if raced else None),
        seats=asked.seats,
    )
    if path and not asked.profile and (found := profiles.find(recipe, path)):
        recipe = profiles.applied(recipe, found)
    limited = asked.seats or "players" in map(str.lower, asked.options)
    seats = recipe.seats if limited else None
    setup = Setup(recipe.game, recipe.mode, seats, recipe.options, files_of(recipe.content), title)
    return setup, recipe.content
