"""`zedcade bot`: real connections that play and watch a room's matches."""

import hashlib
import json
import secrets
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, islice

import msgspec

from client.headless.connect import connect, wait
from client.headless.picture_bot import play_by_pictures
from client.net.identity import own_secret
from client.net.session import Session
from client.play.bot_player import BotPlayer
from client.play.online import OnlinePlay
from shared.bot_names import bot_name
from shared.errors import Refused, ZedcadeError
from shared.simulation import Outcome, Recipe
from shared.standings import why
from shared.wire.links import ServerAddress, link_in
from shared.wire.records import Room, Setup
from shared.wire.requests import Create, Join, Ready, Sit, Start
from shared.words import counted


@dataclass(frozen=True)
class BotOptions:
    server: ServerAddress
    seats: int
    spectators: int
    ticks: int | None
    fast: bool
    trust_new: bool = False
    room_password: str = ""
    pictures: bool = False
    matches: int = 1


class _Result(msgspec.Struct, omit_defaults=True):
    room: int
    ticks: int
    outcome: Outcome | None
    repairs: int
    digests: list[str]
    received_bytes: list[int] = []


def run_bots(options: BotOptions, target: tuple[Recipe, str] | str, as_json: bool) -> None:
    """Play in a new room, given its recipe and title, or in the room of that id or name."""
    sessions: list[Session] = []
    try:
        room = _gather(options, target, sessions)
        past: set[str] = set()
        for _ in range(options.matches):
            _start(options, sessions, past)
            _report(
                (_by_pictures if options.pictures else _by_log)(options, room, sessions), as_json
            )
    finally:
        # Watchers first: while one stayed, a race without racers would end, and not be adjourned.
        for session in reversed(sessions):
            session.close()


def _report(result: _Result, as_json: bool) -> None:
    if as_json:
        print(json.dumps(msgspec.to_builtins(result)), flush=True)
        return
    print(
        f"Room {result.room}: {counted(result.ticks, 'step')}, {counted(result.repairs, 'repair')}."
    )
    if outcome := result.outcome:
        winners = " and ".join(f"seat {seat + 1}" for seat in outcome.winners) or "nobody"
        print(f"First place: {winners} ({why(outcome)}).")


def _by_log(options: BotOptions, room: Room, sessions: list[Session]) -> _Result:
    plays = _play(options, sessions)
    first, repairs = plays[0].timeline, sum(play.repairs for play in plays)
    digests = [play.timeline.digest().hex() for play in plays]
    return _Result(room.id, first.tick, first.outcome(), repairs, digests)


def _by_pictures(options: BotOptions, room: Room, sessions: list[Session]) -> _Result:
    ticks, scene = play_by_pictures(sessions, options.ticks, options.fast)
    inside = sessions[0].room
    outcome = inside.outcome if inside and scene.outcome else None
    pictures = (b"".join(session.pictures.last) for session in sessions)
    digests = [hashlib.sha256(picture).hexdigest()[:16] for picture in pictures]
    received = [session.channel.received_bytes for session in sessions]
    return _Result(room.id, ticks, outcome, 0, digests, received)


def _names(kind: str, wanted: int, taken: set[str]) -> Iterator[str]:
    """A server keeps names for good, so a player's bots go by the same ones each time."""
    tag = hashlib.sha256(b"bots" + own_secret()).hexdigest()
    names = (bot_name(kind, tag, number) for number in count(1))
    return islice((name for name in names if name not in taken), wanted)


def connect_bots(options: BotOptions, sessions: list[Session]) -> None:
    """Each is added to `sessions`, for the caller to close whatever happens."""
    server = options.server
    probe = connect(server, "", options.trust_new)
    taken = {person.name for person in probe.people.values()}
    probe.close()
    names = [
        *_names("Bot", options.seats, taken),
        *_names("Watcher", options.spectators, taken),
    ]
    for name in names:
        sessions.append(connect(server, name, pictures=options.pictures))
        wait(sessions, lambda: True)


def _gather(options: BotOptions, target: tuple[Recipe, str] | str, sessions: list[Session]) -> Room:
    """Connect everyone, and bring them into the room."""
    connect_bots(options, sessions)
    link, first = link_in(options.server), sessions[0]
    if isinstance(target, str):
        room = first.find_room(target)
    else:
        recipe, title = target
        files = first.offer(recipe.content)
        setup = Setup(recipe.game, recipe.mode, recipe.seats, recipe.options, files, title)
        first.send(Create(setup, password=options.room_password))
        wait(sessions, lambda: first.room)
        assert first.room
        room = first.room
    key = link.key if link.room == room.id else ""
    for number, session in enumerate(sessions):
        if not session.room:
            session.send(Join(room.id, options.room_password, number >= options.seats, key))
            wait(sessions, lambda s=session: s.room and s.progress is None)  # type: ignore[misc]
        if number < options.seats:
            _take_seat(session, sessions)
    return room


def _take_seat(session: Session, sessions: list[Session]) -> None:
    room = session.room
    assert room
    if session.seat is None and room.rotation == "off":  # Otherwise it has joined the queue.
        free = [number for number, place in enumerate(room.seats) if place.free]
        if not free:
            raise Refused(f"room {room.id} has no seat free: use --seats 0 --spectators 1 to watch")
        session.send(Sit(free[0]))
        wait(sessions, lambda: session.seat is not None)


def _get_going(session: Session, fast: bool) -> None:
    """Be ready, also after the owner changes the game, and start if the room is ours."""
    room, seat = session.room, session.seat
    if not room or room.state == "playing":
        return
    by_itself = room.rotation != "off" and room.state == "finished"
    if seat is not None and not room.seats[seat].ready:
        session.send(Ready())
    elif (
        session.owner
        and not by_itself
        and all(place.ready for place in room.seats if not place.free)
    ):
        session.send(Start(fast))


def _start(options: BotOptions, sessions: list[Session], past: set[str]) -> None:
    """Wait until all are at a match that is not among the `past`, and add it to them."""
    seen: dict[Session, Room | None] = {}

    def match_of(session: Session) -> str:
        scene = session.pictures.scene
        match = scene.match if scene and not scene.outcome else ""
        match = session.play.match if session.play else match
        return "" if match in past else match

    def started() -> bool:
        for session in sessions:
            if not match_of(session) and seen.get(session) != session.room:
                seen[session] = session.room
                _get_going(session, options.fast)
        if not all(map(match_of, sessions)):
            return False
        first = not past
        past.add(match_of(sessions[0]))
        # Players who came in half-way through a match wait for the next.
        late = first and options.seats and came_late and all(it.seat is None for it in sessions)
        return not late

    came_late = sessions[0].room and sessions[0].room.state == "playing"
    wait(sessions, started, patience_s=None)


def _play(options: BotOptions, sessions: list[Session]) -> list[OnlinePlay]:
    """Until all have reached the end of the match, or the same last step."""
    plays = [session.play for session in sessions if session.play]
    bots = [BotPlayer(play, secrets.randbits(63), options.fast) for play in plays]
    last = None if options.ticks is None else min(p.timeline.tick for p in plays) + options.ticks

    def finished() -> bool:
        nonlocal last
        now = time.perf_counter()
        if last is not None:
            # A repair or a reconnect may carry one connection past the step agreed on.
            last = max(last, *(play.timeline.tick for play in plays))
        for session, play, bot in zip(sessions, plays, bots, strict=True):
            if session.play is not play:
                raise ZedcadeError("the match was broken off before its end: see the server's log")
            play.last_tick = last
            play.advance(now)
            if play.timeline.tick != last:
                bot.act(now)
        return all(_arrived(play, last) for play in plays)

    wait(sessions, finished, patience_s=None)
    return plays


def _arrived(play: OnlinePlay, last: int | None) -> bool:
    at_end = play.timeline.tick == last or play.timeline.outcome() is not None
    return at_end and play.follower.differs_at is None
