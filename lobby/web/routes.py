"""What each URL answers."""

import re
import time
from functools import partial
from typing import Any
from urllib.parse import unquote_to_bytes

import msgspec
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from lobby.addresses import Networks, is_private, number_of
from lobby.config import Config
from lobby.net.tls import TlsFactory
from lobby.web.connections import Stream, address_of
from lobby.web.games import described
from lobby.web.metrics import Metrics
from lobby.web.origins import Origins, host_asked_for
from lobby.web.png_stream import PngStreams
from lobby.web.proxies import is_forwarded
from lobby.web.static_files import Document, static_files
from lobby.web.websocket import BrowserSocket, TlsSocket
from shared import VERSION, catalogue
from shared.errors import Refused
from shared.wire import reports
from shared.wire.tournaments import EVENING, Tournament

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
_STATUS = {
    "handshake": 400,
    "password": 401,
    "uninvited": 401,
    "room-password": 403,
    "private": 403,
    "host": 403,
    "origin": 403,
    "metrics": 403,
    "missing": 404,
    "method": 405,
    "rate": 429,
    "full": 503,
    "stalled": 503,
}
_WATCH = re.compile(rb"/api/rooms/([0-9]{1,12})/watch")
_TOURNAMENT = re.compile(rb"/api/tournaments/([0-9]{1,12})(\.csv|\.json)?")
_PREVIEWS = {f"/api/games/{game.id}.png".encode(): game.id for game in catalogue.GAMES}
_TEXT = "text/plain; charset=utf-8"


def _password(request: Any, header: bytes, scheme: bytes = b"") -> str:
    """Passwords come in headers, percent-encoded, and so stay out of URLs, histories and logs."""
    value = request.getHeader(header) or b""
    if not value.lower().startswith(scheme):
        return ""
    return unquote_to_bytes(value[len(scheme) :]).decode(errors="replace")


class Routes(Resource):
    isLeaf = True

    def __init__(
        self, links: TlsFactory, streams: PngStreams, metrics: Metrics, config: Config
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._server, self._streams, self._metrics = links.server, streams, metrics
        self._links, self._config, self._reach = links, config, links.server.access.reach
        self._origins = Origins(config.web_hosts, links.server)
        self._metrics_from = Networks(config.metrics_from)
        self._files = static_files() | {
            path: Document.lasting(*_json(value)[:2])
            for path, value in ((b"/api/games", described()), (b"/api/evening", EVENING))
        }

    def render(self, request: Any) -> Any:
        for name, value in _HEADERS.items():
            request.setHeader(name, value)
        if not self._server.peers.alone:  # A page may be sent to a server that is yet to start.
            policy = _POLICY.replace("connect-src 'self'", "connect-src 'self' ws: wss:")
            request.setHeader("Content-Security-Policy", policy)
        try:
            answer = self._answer(request, time.perf_counter())
        except Refused as refusal:
            answer = _refusal(request, refusal)
        return NOT_DONE_YET if answer is None else _body(request, answer)

    def _answer(self, request: Any, now: float) -> Document | None:
        """None if it is answered later."""
        request.channel.transport.identify(request)
        server, path = self._server, self._without_prefix(request.path)
        watch = _WATCH.fullmatch(path)
        methods = (b"GET",) if watch or path in (b"/ws", b"/ws/tls") else (b"GET", b"HEAD")
        if request.method not in methods:
            request.setHeader("Allow", b", ".join(methods))
            raise Refused("use GET", "method")
        if path == b"/healthz":
            if now - (self._metrics.ticked_at or now) > TICK_SILENCE_S:
                raise Refused("the server's clock has stopped: see its log", "stalled")
            return Document(_TEXT, b"ok\n")
        self._origins.check(request)
        if elsewhere := self._moved_to(request, path):
            request.redirect(elsewhere)
            return Document(_TEXT, b"")
        if path in self._files:
            return self._files[path]
        if path == b"/ws":
            BrowserSocket(server, request).upgrade(request)
            return None
        if path == b"/ws/tls":
            TlsSocket(self._links, request).upgrade(request)
            return None
        if path in _PREVIEWS:
            gone: list[object] = []
            request.notifyFinish().addErrback(gone.append)
            server.previews.png(_PREVIEWS[path], partial(_send_preview, request, gone))
            return None
        if path == b"/metrics":
            self._check_may_measure(request)
            return Document("text/plain; version=0.0.4; charset=utf-8", self._metrics.text())
        if path.startswith(b"/api/"):
            password = _password(request, b"Authorization", b"bearer ")
            server.check_entry(address_of(request), password, now)
        if path == b"/api/server":
            return _json({"name": server.name, "version": VERSION, "locked": server.locked})
        if path == b"/api/rooms":
            return _json([room.summary() for room in server.listings()])
        if path == b"/api/leaderboards":
            return _json(server.boards())
        if path == b"/api/tournaments":
            return _json(server.tournaments.listings())
        if page := self._other_server_for(path):
            request.setResponseCode(307)
            request.setHeader("Location", page.encode() + path[1:])
            return Document(_TEXT, b"")
        if asked := _TOURNAMENT.fullmatch(path):
            record = server.tournaments.record(server.tournaments.find(int(asked[1])))
            return _results(record, asked[2] == b".csv")
        if not watch:
            raise Refused("there is no such page", "missing")
        self._watch(request, int(watch[1]), now)
        return None

    def _other_server_for(self, path: bytes) -> str:
        server = self._server
        if asked := _WATCH.fullmatch(path):
            return server.page_of(server.directory.server_of(int(asked[1])))
        asked = _TOURNAMENT.fullmatch(path)
        return server.page_of(server.tournaments.server_of(int(asked[1]))) if asked else ""

    def _without_prefix(self, path: bytes) -> bytes:
        """A proxy may or may not have taken it off."""
        prefix = self._reach.public.path.encode() if self._reach.public else b"/"
        if path in self._files or not (path + b"/").startswith(prefix):
            return path
        return path[len(prefix) - 1 :]

    def _moved_to(self, request: Any, path: bytes) -> str:
        if not (site := self._reach.public):
            return ""
        if not path:  # The page's own addresses are relative, and so need the last slash.
            return site.path
        plain = self._config.https_certificate and not request.channel.transport.tls
        public = host_asked_for(request) == site.host and not is_private(site.host)
        return str(site) if plain and public and site.secure and not is_forwarded(request) else ""

    def _check_may_measure(self, request: Any) -> None:
        """A tunnel's visitors seem to be on this computer, so no address proves anything then."""
        address, host, config = address_of(request), host_asked_for(request), self._config
        exposed = self._reach.exposed or config.proxies or config.web_hosts
        by_public_number = number_of(host) and not is_private(host)
        nearby = is_private(address) and not (by_public_number or is_forwarded(request))
        if address not in self._metrics_from and (exposed or not nearby):
            raise Refused("add your address to metrics_from in server.toml to read this", "metrics")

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


def _json(value: object) -> Document:
    return Document("application/json", msgspec.json.encode(value))


def _results(tournament: Tournament, as_csv: bool) -> Document:
    if as_csv:
        return Document("text/csv; charset=utf-8", reports.as_csv(tournament))
    return _json(reports.as_json(tournament))


def _refusal(request: Any, refusal: Refused) -> Document:
    request.setResponseCode(_STATUS.get(refusal.code, 403))
    if _STATUS.get(refusal.code) == 401:
        request.setHeader("WWW-Authenticate", "Bearer")
    return _json({"code": refusal.code, "error": str(refusal)})


def _body(request: Any, document: Document) -> bytes:
    request.setHeader("Content-Type", document.kind)
    if document.gzipped and b"gzip" in (request.getHeader(b"Accept-Encoding") or b""):
        request.setHeader("Content-Encoding", "gzip")
        return document.gzipped
    return document.body


def _send_preview(request: Any, gone: list[object], png: bytes | None) -> None:
    if gone:
        return
    if png:
        request.setHeader("Cache-Control", "max-age=86400")
        document = Document("image/png", png)
    else:
        document = _refusal(request, Refused("that game has no picture just now", "missing"))
    request.write(_body(request, document))
    request.finish()
