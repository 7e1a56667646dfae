"""The way to a running server: a loopback port, and a token kept in the data folder."""

import hmac
import logging
import secrets
import socket
import time
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct
from twisted.internet import protocol
from twisted.protocols.policies import TimeoutFactory

from lobby.admin.actions import ACTIONS, Lobby
from lobby.net.ports import listen
from lobby.service.server import LobbyServer
from lobby.storage.folder import Storage
from shared import files
from shared.codec import pack, unpack
from shared.errors import Refused, ZedcadeError
from shared.wire.framing import REPLY_BYTES_MAX, REQUEST_BYTES_MAX, Frames, frame

log = logging.getLogger(__name__)

KEY_FILE = "admin.key"
TIMEOUT_S = 10
SAVING_S = 5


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

    def __init__(self, reactor: Any, storage: Storage, lobby: Lobby, token: bytes) -> None:
        self._reactor, self._storage, self._lobby, self._token = reactor, storage, lobby, token
        self._answered = False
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
            action = ACTIONS[question.action]
            text = action.run(self._lobby, question.argument, time.perf_counter())
        except ZedcadeError as error:
            self._answer(False, str(error))
            return
        if action.stores:
            self._storage.when_stored(partial(self._answer, True, text))
            self._reactor.callLater(SAVING_S, self._not_saved)
        else:
            self._answer(True, text)

    def _not_saved(self) -> None:
        why = self._storage.trouble or "the disk is slow"
        self._answer(False, f"that is in force, but not saved yet, and a stop would undo it: {why}")

    def _answer(self, done: bool, text: str) -> None:
        if not self._answered:
            self._answered = True
            self.transport.write(frame(_Answer(done, text)))
            self.transport.loseConnection()


def serve_admin(reactor: Any, folder: Path, storage: Storage, server: LobbyServer) -> None:
    token, lobby = secrets.token_bytes(32), Lobby(storage.players, storage.guests, server)
    factory: Any = protocol.Factory.forProtocol(lambda: _Control(reactor, storage, lobby, token))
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
