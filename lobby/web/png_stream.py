"""Rooms as streams of PNGs and JSON, for programs. See docs/web.md."""

import io
import math
from typing import Protocol

import msgspec

from lobby.pictures.live import LiveShow
from lobby.pictures.show import Angle
from lobby.rooms import views
from lobby.rooms.room import Room
from lobby.service.server import LobbyServer
from shared.errors import Refused
from shared.picture import Tiles
from shared.standings import final_standings
from shared.streams import BLANK, Still
from shared.wire.framing import framed

VIEWERS_MAX = 128
STANDINGS = 255  # The part that is JSON. The others are PNGs, numbered by screen.
PICTURE_S = 0.03  # Every second tick.
STANDINGS_S = 0.2
HEARTBEAT_S = 5.0


class Viewer(Protocol):
    ready: bool  # False while it has not read what it was sent.

    def send(self, data: bytes) -> None: ...

    def close(self) -> None: ...


def _part(number: int, body: bytes) -> bytes:
    return framed(bytes([number]) + body)


class _PngCopier:
    def __init__(self, stream: "_RoomStream", lane: int) -> None:
        self._stream, self._lane = stream, lane
        self._still: Still | Tiles = BLANK
        self._copied_at = -math.inf

    def ready(self, now: float) -> bool:
        due = now - self._copied_at >= PICTURE_S
        return due and any(viewer.ready for viewer in self._stream.viewers)

    def copy(self, still: Still | Tiles, now: float) -> None:
        self._copied_at = now
        if still is not self._still:
            self._still, file = still, io.BytesIO()
            still.picture().image().save(file, "PNG", compress_level=1, bits=8)
            self._stream.parts[self._lane] = _part(self._lane, file.getvalue())
            self._stream.encoded += 1


class _RoomStream:
    def __init__(self, room: Room) -> None:
        self.viewers: dict[Viewer, dict[int, bytes]] = {}  # With the parts that each last got.
        self.parts: dict[int, bytes] = {STANDINGS: b""}
        self.encoded = 0
        self.locks: dict[Viewer, bytes] = {}  # The room's, when each was let in.
        self._room = room
        self._show: LiveShow | None = None
        self._copiers: list[_PngCopier] = []
        self._described_at = self._beat_at = -math.inf
        self._result_told = False

    def follow(self, show: LiveShow | None) -> None:
        if show is self._show:
            return
        if old := self._show:
            for lane, copier in enumerate(self._copiers):
                del old.screen(Angle(lane)).copiers[copier]
        self._show, self._copiers = show, []
        self.parts, self._described_at = {STANDINGS: b""}, -math.inf
        self._result_told = False
        if show:
            self._copiers = [_PngCopier(self, lane) for lane in show.lanes]
            for lane, copier in enumerate(self._copiers):
                show.screen(Angle(lane)).copiers[copier] = None

    def deliver(self, now: float) -> None:
        """Send the latest parts to whoever is ready. What the others miss is never sent."""
        # A result can be on show for only a tick, before a rematch.
        ended = self._show and self._show.outcome and not self._result_told
        if ended or now - self._described_at >= STANDINGS_S:
            self._describe(now)
        for viewer, sent in self.viewers.items():
            news = [part for number, part in self.parts.items() if sent.get(number) is not part]
            if news and viewer.ready and self.parts[STANDINGS]:
                sent.update(self.parts)
                viewer.send(b"".join(news))

    def _describe(self, now: float) -> None:
        show, record = self._show, views.record(self._room)
        if show and not (show.scene and show.visible):
            return
        self._described_at, self._result_told = now, bool(show and show.outcome)
        standings = {
            "room": record.summary(),
            "viewers": len(self.viewers),
            "match": show and show.id,
            "screens": len(self._copiers),
        }
        if show and show.scene and not show.outcome:
            scene, fields = show.scene, ("name", "score", "place", "presence", "ready")
            standings |= {
                "seats": [{name: getattr(seat, name) for name in fields} for seat in scene.seats],
                "phase": scene.phase,
                "seconds_left": scene.seconds_left,
                "notice": show.notice(show.leader),
            }
        elif record.state == "finished" and record.outcome:
            standings["outcome"] = outcome = record.outcome
            standings["seats"] = [
                {"name": record.played_by[seat], "score": outcome.scores[seat], "place": place}
                for seat, _, place in final_standings(outcome)
            ]
        else:
            standings["seats"] = [{"name": p.name, "ready": p.ready} for p in record.seats]
        part = _part(STANDINGS, msgspec.json.encode(standings))
        # Even the same standings go out now and then, since silence may be a dead link.
        if part != self.parts[STANDINGS] or now - self._beat_at >= HEARTBEAT_S:
            self.parts[STANDINGS], self._beat_at = part, now


class PngStreams:
    def __init__(self, server: LobbyServer) -> None:
        self.pictures = 0  # Encoded so far.
        self._server = server
        self._streams: dict[Room, _RoomStream] = {}
        server.pictures.audiences.append(self)

    @property
    def present(self) -> bool:
        return bool(self._streams)

    @property
    def viewers(self) -> int:
        return sum(len(stream.viewers) for stream in self._streams.values())

    def check_space(self) -> None:
        if self.viewers >= VIEWERS_MAX:
            raise Refused(f"{VIEWERS_MAX} streams are open already: try again later", "full")

    def add(self, room: Room, viewer: Viewer) -> None:
        stream = self._streams.setdefault(room, _RoomStream(room))
        stream.viewers[viewer], stream.locks[viewer] = {}, room.settings.lock

    def remove(self, room: Room, viewer: Viewer) -> None:
        if stream := self._streams.get(room):
            stream.viewers.pop(viewer, None)
            stream.locks.pop(viewer, None)

    def follow(self, now: float) -> None:
        for room, stream in list(self._streams.items()):
            # The owner cannot see or remove a reader, and so has only the lock.
            for viewer, lock in list(stream.locks.items()):
                if room.settings.lock not in (lock, b""):
                    self.remove(room, viewer)
                    viewer.close()
            if stream.viewers and self._server.room(room.id) is room:
                stream.follow(self._server.pictures.show_of(room, now))
            else:
                del self._streams[room]
                stream.follow(None)
                for viewer in stream.viewers:
                    viewer.close()

    def deliver(self, now: float) -> None:
        for stream in self._streams.values():
            self.pictures, stream.encoded = self.pictures + stream.encoded, 0
            stream.deliver(now)
