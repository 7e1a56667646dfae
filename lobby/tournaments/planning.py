"""From the round that someone has asked for to one that a tournament can play."""

from collections.abc import Mapping

from msgspec import structs

from lobby.rooms.setup import CheckedSetup
from shared import catalogue, ghost
from shared.errors import Refused
from shared.game import TIME_LIMIT, ClockGame
from shared.profiles.profile import goal_of
from shared.tournament.contest import Format, Terms
from shared.wire.records import Setup
from shared.wire.tournaments import PlannedRound

CLOCK_MINUTES, TURN_MINUTES = 5, 15


def completed(asked: PlannedRound, kind: Format) -> PlannedRound:
    """With its mode, seats and time limit. Raises Refused."""
    setup = asked.setup
    if ghost.ROLE in setup.files:
        raise Refused("a ghost cannot enter a tournament")
    game, options = catalogue.find(setup.game), dict(setup.options)
    mode = setup.mode or ("race" if "race" in game.seats else game.default_mode)
    usual = CLOCK_MINUTES if isinstance(game, ClockGame) else TURN_MINUTES
    minutes = asked.minutes or TIME_LIMIT.check(options.get(TIME_LIMIT.key, 0)) or usual
    options.pop(TIME_LIMIT.key, None)
    if mode == "race":
        options[TIME_LIMIT.key] = minutes
    game.recipe(mode=mode, seats=setup.seats, options=options)
    seats = setup.seats or game.seats[mode][-1]
    if kind == "knockout" and seats < 2:
        raise Refused("a knockout needs at least two seats in each heat")
    return PlannedRound(structs.replace(setup, mode=mode, seats=seats, options=options), minutes)


def terms_of(setup: CheckedSetup) -> Terms:
    least = setup.game.seats[setup.recipe.mode][0]
    by_score = isinstance(setup.game, ClockGame) and setup.scored
    return Terms(least, setup.recipe.seats, by_score, goal_of(setup.recipe))


def for_heat(setup: Setup, content: Mapping[str, bytes]) -> CheckedSetup:
    """`content` is by hash in hex."""
    files = {role: content[file.hash.hex()] for role, file in setup.files.items()}
    return CheckedSetup.of(setup, files)
