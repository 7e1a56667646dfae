"""The way to a running server: a loopback port, and a token kept in the data folder."""

import hmac
import logging
import secrets
import socket
import time
from pathlib import Path
from typing import Any

from msgspec import Struct
from twisted.internet import protocol
from twisted.protocols.policies import TimeoutFactory

from lobby.admin.actions import ACTIONS, Lobby
from lobby.net.ports import listen
from shared import files
from shared.codec import pack, unpack
from shared.errors import Refused, ZedcadeError
from shared.wire.framing import REPLY_BYTES_MAX, REQUEST_BYTES_MAX, Frames, frame

log = logging.getLogger(__name__)

KEY_FILE = "admin.key"
TIMEOUT_S = 10


class _Key(Struct):
    version: int
    port: int
    token: bytes


class _Question(Struct):
    token: bytes
    action: str
    argument: str


class _Answer(Struct):
    done: bool
    text: str


class _Control(protocol.Protocol):
    transport: Any

    def __init__(self, lobby: Lobby, token: bytes) -> None:
        self._lobby, self._token = lobby, token
        self._frames = Frames(REQUEST_BYTES_MAX)

    def dataReceived(self, data: bytes) -> None:
        try:
            if (body := next(self._frames.feed(data), None)) is None:
                return
            question = unpack(body, _Question, "the request")
            if not hmac.compare_digest(question.token, self._token):
                raise Refused("that is not this server's admin key")
            if question.action not in ACTIONS:
                raise Refused("the running server is older than this command: restart it")
            log.info("admin: %s %r", question.action, question.argument)
            text = ACTIONS[question.action].run(self._lobby, question.argument, time.perf_counter())
            answer = _Answer(True, text)
        except ZedcadeError as error:
            answer = _Answer(False, str(error))
        self.transport.write(frame(answer))
        self.transport.loseConnection()


def serve_admin(reactor: Any, folder: Path, lobby: Lobby) -> None:
    token = secrets.token_bytes(32)
    factory: Any = protocol.Factory.forProtocol(lambda: _Control(lobby, token))
    address = listen(reactor, "127.0.0.1", 0, TimeoutFactory(factory, TIMEOUT_S))
    try:
        files.write(folder / KEY_FILE, pack(_Key(1, address.port, token)), private=True)
    except ZedcadeError as error:
        log.error("%s, so the admin command will not reach this server", error)


def ask(folder: Path, action: str, argument: str) -> str:
    key = unpack(files.read(folder / KEY_FILE), _Key, KEY_FILE)
    frames = Frames(REPLY_BYTES_MAX)
    try:
        with socket.create_connection(("127.0.0.1", key.port), TIMEOUT_S) as link:
            link.sendall(frame(_Question(key.token, action, argument)))
            body = None
            while body is None and (data := link.recv(65536)):
                body = next(frames.feed(data), None)
    except OSError as error:
        raise ZedcadeError(f"the server in {folder} does not answer: {error}") from None
    answer = unpack(body or b"", _Answer, "the server's answer")
    if not answer.done:
        raise Refused(answer.text)
    return answer.text
