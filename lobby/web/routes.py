"""What each URL answers."""

import re
import time
from importlib import resources
from typing import Any
from urllib.parse import unquote_to_bytes

import msgspec
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from lobby.service.server import LobbyServer
from lobby.web.connections import Stream, address_of
from lobby.web.metrics import Metrics
from lobby.web.scheduler import StreamScheduler
from shared import VERSION
from shared.errors import Refused

TICK_SILENCE_S = 5.0

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; font-src 'self'; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = {
    "Server": "Zedcade",
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}
# Not from `mimetypes`, which on Windows believes whatever the registry says.
_TYPES = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "png": "image/png",
    "woff": "font/woff",
}
_STATUS = {
    "password": 401,
    "room-password": 403,
    "private": 403,
    "missing": 404,
    "method": 405,
    "rate": 429,
    "full": 503,
    "stalled": 503,
}
_WATCH = re.compile(rb"/api/rooms/([0-9]{1,12})/watch")


def _static_files() -> dict[bytes, tuple[str, bytes]]:
    """Read once, so that no URL ever names a path on the disk."""
    found = {
        f"/{file.name}".encode(): (_TYPES[suffix], file.read_bytes())
        for file in resources.files(__package__).joinpath("static").iterdir()
        if (suffix := file.name.rpartition(".")[2]) in _TYPES
    }
    return found | {b"/": found[b"/index.html"], b"/favicon.ico": found[b"/icon.png"]}


def _password(request: Any, header: bytes, scheme: bytes = b"") -> str:
    """Passwords come in headers, percent-encoded, and so stay out of URLs, histories and logs."""
    value = request.getHeader(header) or b""
    if not value.lower().startswith(scheme):
        return ""
    return unquote_to_bytes(value[len(scheme) :]).decode(errors="replace")


class Routes(Resource):
    isLeaf = True

    def __init__(self, server: LobbyServer, streams: StreamScheduler, metrics: Metrics) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._server, self._streams, self._metrics = server, streams, metrics
        self._files = _static_files()

    def render(self, request: Any) -> Any:
        for name, value in _HEADERS.items():
            request.setHeader(name, value)
        try:
            answer = self._answer(request, time.perf_counter())
        except Refused as refusal:
            request.setResponseCode(_STATUS.get(refusal.code, 403))
            if refusal.code == "password":
                request.setHeader("WWW-Authenticate", "Bearer")
            answer = _json({"code": refusal.code, "error": str(refusal)})
        if answer is None:
            return NOT_DONE_YET
        request.setHeader("Content-Type", answer[0])
        return answer[1]

    def _answer(self, request: Any, now: float) -> tuple[str, bytes] | None:
        server, path = self._server, request.path
        watch = _WATCH.fullmatch(path)
        methods = (b"GET",) if watch else (b"GET", b"HEAD")
        if request.method not in methods:
            request.setHeader("Allow", b", ".join(methods))
            raise Refused("use GET", "method")
        if path in self._files:
            return self._files[path]
        if path == b"/healthz":
            if now - (self._metrics.ticked_at or now) > TICK_SILENCE_S:
                raise Refused("the server's clock has stopped: see its log", "stalled")
            return "text/plain; charset=utf-8", b"ok\n"
        if path == b"/metrics":
            return "text/plain; version=0.0.4; charset=utf-8", self._metrics.text()
        if path.startswith(b"/api/"):
            password = _password(request, b"Authorization", b"bearer ")
            server.check_entry(address_of(request), password, now)
        if path == b"/api/server":
            return _json({"name": server.name, "version": VERSION, "locked": server.locked})
        if path == b"/api/rooms":
            return _json([room.record().summary() for room in server.rooms()])
        if path == b"/api/leaderboards":
            return _json(server.boards())
        if not watch:
            raise Refused("there is no such page", "missing")
        self._watch(request, int(watch[1]), now)
        return None

    def _watch(self, request: Any, room_id: int, now: float) -> None:
        if not (room := self._server.room(room_id)):
            raise Refused(f"there is no room {room_id}: it may have closed", "missing")
        if not room.settings.watchable:
            raise Refused("this room admits no spectators", "private")
        given = _password(request, b"Zedcade-Room-Password")
        try:
            self._server.check_room_entry(room, address_of(request), given, now)
        except Refused as refusal:
            code = "room-password" if refusal.code == "password" else refusal.code
            raise Refused(str(refusal), code) from None
        self._streams.check_space()
        request.setHeader("Content-Type", "application/octet-stream")
        request.setHeader("X-Accel-Buffering", "no")  # Or nginx would hold the pictures back.
        stream = Stream(request)
        self._streams.add(room, stream)
        request.notifyFinish().addBoth(lambda _: self._streams.remove(room, stream))


def _json(value: object) -> tuple[str, bytes]:
    return "application/json", msgspec.json.encode(value)
