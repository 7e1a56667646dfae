"""Everyone who takes pictures and every match that they see, drawn within a share of the time."""

import math
from collections.abc import Callable
from functools import partial
from typing import Protocol

from lobby.people import Connection, Person
from lobby.pictures.inputs import Requests
from lobby.pictures.live import LiveShow
from lobby.pictures.replay import ReplayShow
from lobby.pictures.show import Show
from lobby.pictures.viewer import Viewer
from lobby.rooms.room import Room
from lobby.rooms.room_service import RoomService
from shared.errors import Refused
from shared.pacing.budget import Budget
from shared.replay_index import ReplayIndex

# Of each tick, for each unit of a match's share: so 12 ms, and less on an overworked server.
WORK_S, WORK_MIN_S = 0.024, 0.002
REST = 5  # After its turn, a screen waits until this many times what that took has passed.
PLAYERS_AHEAD_S = 0.1  # In the queue, of those who only watch.
REPLAYS_MAX = 16


class Audience(Protocol):
    """Viewers that are no connection of the server's."""

    @property
    def present(self) -> bool: ...

    def follow(self, now: float) -> None:
        """Before the tick's drawing: the time to ask for `show_of` a room."""

    def deliver(self, now: float) -> None: ...


class PictureService:
    def __init__(self, rooms: RoomService, requests: Requests, budget: Budget) -> None:
        self.audiences: list[Audience] = []
        self._rooms, self._requests, self._budget = rooms, requests, budget
        self._viewers: dict[Connection, Viewer] = {}
        self._live: dict[Room, LiveShow] = {}
        self._wanted: set[Room] = set()
        self._turns: dict[object, tuple[float, float]] = {}  # When each was served, and may be.
        self._credit_s = 0.0

    def greet(self, connection: Connection, now: float) -> None:
        self._viewers[connection] = Viewer(connection, self._requests, now)

    def viewer(self, person: Person) -> Viewer:
        if not (viewer := person.connection and self._viewers.get(person.connection)):
            raise Refused("that is for those who ask for pictures in their hello")
        return viewer

    def show_of(self, room: Room, now: float) -> LiveShow | None:
        """It lasts for as long as it is asked for at every tick."""
        self._wanted.add(room)
        if room.series.feed and room not in self._live:
            show = self._live[room] = LiveShow(room, now)
            show.guard(partial(show.advance, now))
        return self._live.get(room)

    def check_space_for_replay(self) -> None:
        if sum(bool(viewer.replay_asked) for viewer in self._viewers.values()) >= REPLAYS_MAX:
            raise Refused(f"{REPLAYS_MAX} replays are being watched: try again later", "full")

    def start_replay(self, viewer: Viewer, index: ReplayIndex, now: float) -> None:
        """The one that it asked for. Raises ZedcadeError."""
        viewer.replay = ReplayShow(viewer.replay_asked, index, now, self._budget.stopwatch)

    def stop_replay(self, viewer: Viewer, now: float) -> None:
        replay, viewer.replay, viewer.replay_asked = viewer.replay, None, ""
        if replay:
            viewer.leave(now)
            replay.close()

    def advance(self, now: float) -> None:
        """Once a tick, after the matches have taken their steps."""
        if not (self._viewers or self._live or any(one.present for one in self.audiences)):
            return
        for room, show in list(self._live.items()):
            if show.current:
                show.guard(partial(show.advance, now))
            else:
                self._close(room)
        self._wanted = set()
        for viewer in list(self._viewers.values()):
            self._follow(viewer, now)
        for audience in self.audiences:
            audience.follow(now)
        for room in self._live.keys() - self._wanted:
            self._close(room)
        replays = [viewer.replay for viewer in self._viewers.values() if viewer.replay]
        shows: list[Show] = [*self._live.values(), *replays]
        for one in shows:
            one.forget_unwatched()
        self._draw(shows, now)
        for one in shows:
            for speaker in one.speakers.values():
                one.guard(partial(speaker.send, now))
        for viewer in self._viewers.values():
            viewer.deliver(now)
        for audience in self.audiences:
            audience.deliver(now)

    def _close(self, room: Room) -> None:
        show = self._live.pop(room)
        show.guard(show.close)

    def _follow(self, viewer: Viewer, now: float) -> None:
        show: Show | None = viewer.replay
        if not viewer.connection.person:
            self.stop_replay(viewer, now)
            viewer.leave(now)
            del self._viewers[viewer.connection]
            return
        if show:
            show.guard(partial(show.advance, now))
        elif not viewer.replay_asked and (room := self._rooms.room_of(viewer.person)):
            show = self.show_of(room, now)
        if show:
            show.guard(partial(viewer.follow, show, now))
        else:
            viewer.follow(None, now)

    def _draw(self, shows: list[Show], now: float) -> None:
        """Whatever has waited longest goes first. What there is no time for skips a frame."""
        jobs: dict[object, tuple[Show, Callable[[], None]]] = {}
        for show in shows:
            if isinstance(show, ReplayShow) and not show.broken:
                jobs[show] = show, partial(show.play, now)
            for angle, screen in show.screens.items():
                jobs[screen] = show, partial(show.serve, angle, now)
        self._turns = turns = {job: self._turns.get(job, (-math.inf, now)) for job in jobs}
        own = {screen for viewer in self._viewers.values() for screen in viewer.own_screens}
        stopwatch, work_s = self._budget.stopwatch, max(self._budget.share * WORK_S, WORK_MIN_S)
        # What one costly picture overspends is made up for before the next.
        self._credit_s = min(self._credit_s + work_s, work_s)
        mark = stopwatch()
        for job in sorted(jobs, key=lambda job: turns[job][0] - PLAYERS_AHEAD_S * (job in own)):
            if self._credit_s <= 0:
                break
            if now >= turns[job][1]:
                show, work = jobs[job]
                show.guard(work)
                before, mark = mark, stopwatch()
                self._credit_s -= mark - before
                turns[job] = now, now + REST * (mark - before)
