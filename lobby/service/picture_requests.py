"""Requests from those who take matches as pictures and sound."""

from lobby.people import Person
from lobby.pictures.service import PictureService
from lobby.pictures.viewer import Viewer
from lobby.service.pending import PendingRequests
from lobby.service.throttle import Throttle
from lobby.storage.archive import Archive
from shared.errors import Refused
from shared.replay import Replay
from shared.replay_index import ReplayIndex
from shared.wire.pictures import Look, Mark, PictureRequest, Seek, WatchReplay


class PictureRequests:
    def __init__(
        self,
        pictures: PictureService,
        archive: Archive,
        pending: PendingRequests,
        throttle: Throttle,
    ) -> None:
        self._pictures, self._archive = pictures, archive
        self._pending, self._throttle = pending, throttle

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

        def start(index: ReplayIndex) -> None:
            if wanted():
                viewer.replay_asked = ""  # In case it cannot be played.
                with self._throttle.charged(person, now):
                    self._pictures.start_replay(viewer, match, index, now)

        started, refuse = self._pending.begin(person, request, start)

        def failed(why: str) -> None:
            if wanted():
                viewer.replay_asked = ""
            refuse(why)

        viewer.replay_asked = match
        self._archive.read_replay(match, person.player_id, _indexed, started, failed)


def _indexed(data: bytes) -> ReplayIndex:
    return ReplayIndex(Replay.parse(data, "the replay"))
