"""The messages and records of tournaments. See docs/protocol.md."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from shared.tournament.contest import ENTRANTS_MAX, ROUNDS_MAX, Format, Mark, Round, Row
from shared.wire.message import Message
from shared.wire.records import Setup

MINUTES_MAX = 120

Id = Annotated[int, Meta(ge=1, lt=2**53)]
Index = Annotated[int, Meta(ge=0, lt=1000)]

# Taking entries; a round's heats are under way; the next round is coming; it is over.
State = Literal["open", "playing", "interval", "finished"]


class PlannedRound(Struct, frozen=True):
    setup: Setup  # Its `seats` are the most in a heat.
    minutes: Annotated[int, Meta(ge=0, le=MINUTES_MAX)] = 0  # The server picks, for 0.


class Plan(Struct, frozen=True):
    name: str
    format: Format
    rounds: Annotated[list[PlannedRound], Meta(min_length=1, max_length=ROUNDS_MAX)]


# The ready-made one. Each game's own options fill in the rest.
EVENING = Plan(
    "Games night",
    "league",
    [
        PlannedRound(Setup("spacer", "race"), 4),
        PlannedRound(Setup("digger", "race", options={"levels": 3}), 6),
        PlannedRound(Setup("percy", options={"tanks": 1, "battles": 2, "deadline": 30}), 12),
    ],
)


class Entrant(Struct, frozen=True):
    name: str
    person: int | None  # While they are connected.
    withdrawn: bool


class OpenHeat(Struct, frozen=True):
    """A heat of the latest round that is not over."""

    heat: int
    room: int | None
    gathering: bool  # It waits for its players,
    seconds_left: int  # and starts in so long. Otherwise it ends in so long, at the latest.


class Listing(Struct, frozen=True):
    id: int
    name: str
    format: Format
    state: State
    paused: bool
    organiser: str
    entrants: tuple[str, ...]  # Who have not withdrawn.
    games: tuple[str, ...]  # The title of each round of its plan.
    round: int  # How many have been drawn.
    winners: tuple[str, ...]
    created: int  # Unix time.


class Tournament(Struct, frozen=True):
    listing: Listing
    plan: Plan
    by_score: tuple[bool, ...]  # Of each round of the plan.
    organiser: int | None  # Their person, while they are connected.
    entrants: list[Entrant]
    rounds: list[Round]
    table: list[Row]
    open_heats: list[OpenHeat]
    closest: int | None  # The room of the heat that is most worth watching.
    next: int | None  # Which round of the plan comes next, as far as can be told.
    seconds_left: int | None  # Of an interval, unless it waits for people.


class Organise(Message, tag="organise"):
    """Open a tournament for entries. Without a plan it is the ready-made evening."""

    plan: Plan | None = None
    fast: bool = False  # No countdowns or intervals.


class Follow(Message, tag="follow"):
    """Be sent this one whenever it changes, in place of the last. One's own always are."""

    tournament: Id | None


class Enter(Message, tag="enter"):
    tournament: Id
    entering: bool = True  # Or withdrawing.


class Export(Message, tag="export"):
    tournament: Id
    kind: Literal["csv", "json"]


class GoOn(Message, tag="go"):
    """Begin, end a pause, or cut a wait short."""

    tournament: Id


class Hold(Message, tag="hold"):
    tournament: Id


class Rerun(Message, tag="rerun"):
    tournament: Id
    round: Index
    heat: Index


class Correct(Message, tag="correct"):
    """A mark for each of the heat's entrants. In a round by score, the scores give the places."""

    tournament: Id
    round: Index
    heat: Index
    marks: Annotated[tuple[Mark | None, ...], Meta(max_length=ENTRANTS_MAX)]


class Strike(Message, tag="strike"):
    """Withdraw someone else."""

    tournament: Id
    entrant: Index


class HandOver(Message, tag="hand over"):
    tournament: Id
    person: int


class Finish(Message, tag="finish"):
    """End it as the table stands. One that has no result yet is called off."""

    tournament: Id


class Tournaments(Message, tag="tournaments"):
    """All that are unfinished and the latest of the rest, newest first."""

    listings: list[Listing]


class News(Message, tag="tournament"):
    tournament: Tournament


class Exported(Message, tag="exported"):
    name: str  # For the file.
    data: bytes


OrganiserRequest = GoOn | Hold | Rerun | Correct | Strike | HandOver | Finish
TournamentRequest = Organise | Follow | Enter | Export | OrganiserRequest
TournamentReply = Tournaments | News | Exported
