"""Stopping a match before its end: by the owner, by agreement, or because its players have gone."""

from lobby.people import Person
from lobby.rooms.match import RunningMatch
from lobby.rooms.room import Room
from shared.errors import Refused
from shared.simulation import END, OWNER
from shared.wire import records


def leave(room: Room, person: Person, now: float, reason: str) -> None:
    """Someone leaves, which is as good as agreeing to whatever the others have proposed."""
    _carry_out(room, room.seating.agreed(apart_from=person))
    room.leave(person, now, reason)
    match = None if room.members.ownerless else room.series.match
    if match and _deserted(room, match):
        put_away(room)
    elif match and match.paused and not room.members.owned:
        room.pause(False, now)  # Nobody is left to let its last turn be seen out.


def command(room: Room, kind: str, seat: int) -> None:
    owner = room.members.owner
    agreed = room.seating.agreed(apart_from=owner) == "end"
    room.running().command(kind, seat, "" if agreed else owner.player_id)
    if label := room.series.setup.game.commands.get(kind):
        room.members.say(f'{owner.name} chose "{label}"')


def propose(room: Room, person: Person, what: records.Proposal) -> None:
    """Where no rating is at stake, the owner needs nobody's agreement."""
    if room.members.ownerless:
        raise Refused("only its organiser can stop a tournament's heat", "owner")
    if person is room.members.owner and what and not room.running().credits.at_stake:
        _carry_out(room, what)
        return
    room.running()
    room.seating.propose(person, what)
    room.changed()
    _carry_out(room, room.seating.agreed())


def _carry_out(room: Room, proposal: records.Proposal) -> None:
    if (match := room.series.match) and not match.outcome():
        if proposal == "adjourn":
            room.series.adjourn(room.settings)
            room.changed()
        elif proposal == "end":
            match.command(END, OWNER)


def put_away(room: Room) -> None:
    """Adjourn any match that someone could want to go on with, and end any other."""
    if not (match := room.series.match):
        return
    if match.outcome() or room.members.ownerless or not (match.credits and match.recorded_ticks):
        room.finish(match.outcome())
    else:
        _carry_out(room, "adjourn")


def _deserted(room: Room, match: RunningMatch) -> bool:
    # The last turn is seen out, and a match of bots goes on while anyone is there.
    keeping = (one for one in room.members if one.name)
    if match.credits:
        keeping = (one for one in keeping if one.player_id in match.credits)
    return not (any(keeping) or match.outcome())
