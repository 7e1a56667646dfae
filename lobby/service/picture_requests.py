"""Requests from those who take matches as pictures and sound."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from lobby.people import Person
from lobby.pictures.service import PictureService
from lobby.pictures.viewer import Viewer
from lobby.service.pending import PendingRequests
from lobby.service.throttle import Throttle
from lobby.storage.archive import Archive
from shared.errors import Refused, ZedcadeError
from shared.replay import Record, Replay
from shared.replay_index import ReplayIndex
from shared.wire.pictures import Look, Mark, PictureRequest, Seek, Tap, Text, WatchReplay
from shared.wire.replies import Refusal

READING_S = 0.003  # Of each tick. On another thread it would hold the tick up for longer.


@dataclass
class _Opening:
    match: str
    index: ReplayIndex
    unread: Iterator[Record]


class PictureRequests:
    def __init__(
        self,
        pictures: PictureService,
        archive: Archive,
        pending: PendingRequests,
        throttle: Throttle,
        stopwatch: Callable[[], float],
    ) -> None:
        self._pictures, self._archive = pictures, archive
        self._pending, self._throttle, self._stopwatch = pending, throttle, stopwatch
        self._openings: dict[Viewer, _Opening] = {}

    def handle(self, person: Person, request: PictureRequest, now: float) -> None:
        viewer = self._pictures.viewer(person)
        match request:
            case Mark(number):
                viewer.flow.answered(number, now)
            case Look():
                viewer.look(request, now)
            case WatchReplay():
                self._watch_replay(viewer, request, now)
            case Seek():
                if not viewer.replay:
                    raise Refused("no replay is being watched")
                viewer.replay.seek(request)
            case Tap() | Text():  # Finding a route, or the keys for a listing, takes a while.
                self._throttle.check_effort(person, now)
                with self._throttle.charged(person, now):
                    viewer.take(request, now)
            case _:
                viewer.take(request, now)

    def _watch_replay(self, viewer: Viewer, request: WatchReplay, now: float) -> None:
        person, match = viewer.person, request.match
        if match:
            self._throttle.count_action(person, True, now)
        self._pictures.stop_replay(viewer, now)
        if not match:
            return
        self._pictures.check_space_for_replay()

        def wanted() -> bool:
            return viewer.replay_asked == match and not viewer.replay

        def open_it(opened: tuple[Replay, Iterator[Record]]) -> None:
            if wanted():
                viewer.replay_asked = ""  # In case it is refused.
                self._openings[viewer] = _Opening(match, ReplayIndex(opened[0]), opened[1])
                viewer.replay_asked = match

        found, refuse = self._pending.begin(person, request, open_it)

        def failed(why: str) -> None:
            if wanted():
                viewer.replay_asked = ""
            refuse(why)

        viewer.replay_asked = match
        prepare = partial(Replay.open, name="the replay")
        self._archive.read_replay(match, person.player_id, prepare, found, failed)

    def advance(self, now: float) -> None:
        """Read a little more of one replay. They take turns."""
        if not (viewer := next(iter(self._openings), None)):
            return
        opening = self._openings.pop(viewer)
        if viewer.replay_asked != opening.match or viewer.replay:
            return
        try:
            with self._throttle.charged(viewer.person, now):
                self._read_on(viewer, opening, now)
        except ZedcadeError as error:
            self._pictures.stop_replay(viewer, now)
            viewer.person.send(Refusal("replay", "refused", str(error)))

    def _read_on(self, viewer: Viewer, opening: _Opening, now: float) -> None:
        deadline = self._stopwatch() + READING_S
        for record in opening.unread:
            opening.index.add(record)
            if self._stopwatch() > deadline:
                self._openings[viewer] = opening
                return
        self._pictures.start_replay(viewer, opening.index, now)
