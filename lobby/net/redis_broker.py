"""The broker on Redis or Valkey, with one thread to speak and one to listen.

A server's part of the directory is a hash, and that hash's time to live is its lease. Changes
are published too, in numbered steps, and whoever has missed a step reads the whole hash.
"""

import logging
import queue
import threading
import time
from collections import deque
from collections.abc import Collection
from typing import Any

import redis
from msgspec import Struct
from redis.backoff import NoBackoff
from redis.retry import Retry

from lobby.cluster.broker import LEASE_S, Broker, Entries, Event, Leases, Listed, Received
from shared.codec import pack, unpack
from shared.errors import BadData, ZedcadeError
from shared.text import one_line

log = logging.getLogger(__name__)

LEASES_EVERY_S = 1.0
RETRY_S = 0.25
PATIENCE_S = 2.0

_STEP = "step"


class _Published(Struct, array_like=True):
    server: int
    step: int = 0
    entries: dict[str, bytes | None] | None = None
    message: bytes = b""


class RedisBroker(Broker):
    def __init__(self, url: str, lobby: str) -> None:
        """`lobby` keeps it apart from others on the same Redis. Raises ZedcadeError."""
        try:
            self._redis: Any = redis.Redis.from_url(
                url,
                socket_timeout=PATIENCE_S,
                socket_connect_timeout=PATIENCE_S,
                retry=Retry(NoBackoff(), 0),
            )
            self._redis.ping()
        except (ValueError, TypeError):  # Its message might quote a password.
            raise BadData("Redis's URL is not like redis://HOST:PORT") from None
        except redis.RedisError as error:
            raise ZedcadeError(f"cannot use Redis: {one_line(str(error))}") from None
        self._prefix, self._server = f"zedcade:{lobby}:", 0
        self._outbox: queue.SimpleQueue[Entries | tuple[int | None, bytes] | None]
        self._outbox, self._inbox = queue.SimpleQueue(), deque[Event]()
        self._speaker = threading.Thread(target=self._speak, daemon=True)
        self._own: dict[str, bytes] = {}
        self._step, self._in_step, self._heard_at = 0, False, 0.0
        self._steps: dict[int, int] = {}  # The last that has been heard of each server.

    def has_any(self, servers: Collection[int]) -> bool:
        """At the start: whether one of them holds a lease here. Raises ZedcadeError."""
        try:
            return bool(self._redis.exists(*map(self._name, servers)))
        except redis.RedisError as error:
            raise ZedcadeError(f"cannot use Redis: {one_line(str(error))}") from None

    def start(self, server: int) -> None:
        self._server = server
        self._speaker.start()
        threading.Thread(target=self._listen, daemon=True).start()

    def publish(self, entries: Entries) -> None:
        self._outbox.put(entries)

    def send(self, server: int | None, message: bytes) -> None:
        self._outbox.put((server, message))

    def poll(self) -> list[Event]:
        return [self._inbox.popleft() for _ in range(len(self._inbox))]

    def close(self) -> None:
        if self._speaker.is_alive():
            self._outbox.put(None)
            self._speaker.join(PATIENCE_S)

    def _name(self, what: object) -> str:
        return f"{self._prefix}{what}"

    def _speak(self) -> None:
        while True:
            batch = [self._outbox.get()]
            batch += [self._outbox.get() for _ in range(self._outbox.qsize())]
            entries: dict[str, bytes | None] = {}
            for item in batch:
                if item is not None and not isinstance(item, tuple):
                    entries |= item
            try:
                if entries:
                    self._publish(entries)
                self._send([item for item in batch if isinstance(item, tuple)])
            except redis.RedisError:  # The listener says so.
                self._in_step = False
            if None in batch:
                return

    def _publish(self, entries: dict[str, bytes | None]) -> None:
        for name, data in entries.items():
            if data is None:
                self._own.pop(name, None)
            else:
                self._own[name] = data
        if not (self._in_step and self._write(entries)):
            self._write(None)
            self._in_step = True

    def _write(self, entries: dict[str, bytes | None] | None) -> bool:
        """None writes the whole hash afresh. Returns whether the lease was still held."""
        key, batch = self._name(self._server), self._redis.pipeline()
        self._step += 1
        # Each time, since a server that has just seen the lease lapse may be about to remove it.
        batch.exists(key).sadd(self._name("servers"), self._server)
        if entries is None:
            batch.delete(key)
        elif gone := [name for name, data in entries.items() if data is None]:
            batch.hdel(key, *gone)
        new = self._own if entries is None else {k: v for k, v in entries.items() if v is not None}
        batch.hset(key, mapping={**new, _STEP: self._step}).pexpire(key, round(LEASE_S * 1000))
        # Without entries, it has everyone read the hash.
        batch.publish(self._name("all"), pack(_Published(self._server, self._step, entries)))
        return bool(batch.execute()[0])

    def _send(self, messages: list[tuple[int | None, bytes]]) -> None:
        batch = self._redis.pipeline(transaction=False)
        for server, message in messages:
            channel = self._name("all" if server is None else f"to:{server}")
            batch.publish(channel, pack(_Published(self._server, message=message)))
        batch.execute()

    def _listen(self) -> None:
        failing = False
        while True:
            try:
                with self._redis.pubsub(ignore_subscribe_messages=True) as subscription:
                    subscription.subscribe(self._name("all"), self._name(f"to:{self._server}"))
                    self._steps.clear()
                    self._heard_at = time.monotonic()
                    while True:
                        self._read_leases()
                        self._listen_a_while(subscription)
                        if failing:
                            failing = False
                            log.info("Redis answers again")
            except (redis.RedisError, BadData) as error:
                if not failing:
                    log.error("matches go on, but Redis fails: %s", one_line(str(error)))
                failing = True
                time.sleep(RETRY_S)

    def _listen_a_while(self, subscription: Any) -> None:
        until = time.monotonic() + LEASES_EVERY_S
        if until - self._heard_at > LEASE_S:  # Not even this server's own renewals.
            raise redis.TimeoutError("its messages have stopped")
        while (left := until - time.monotonic()) > 0:
            if found := subscription.get_message(timeout=left):
                self._heard_at = time.monotonic()
                heard = unpack(found["data"], _Published, "a message")
                if heard.server != self._server:
                    self._hear(heard)

    def _hear(self, heard: _Published) -> None:
        last = self._steps.get(heard.server, -1)
        if heard.message:
            self._inbox.append(Received(heard.server, heard.message))
        elif heard.step == last + 1 and heard.entries is not None:
            self._steps[heard.server] = heard.step
            self._inbox.append(Listed(heard.server, heard.entries, whole=False))
        elif heard.step > last:
            self._read_whole(heard.server)

    def _read_whole(self, server: int) -> None:
        found = {k.decode(): v for k, v in self._redis.hgetall(self._name(server)).items()}
        if found:
            self._steps[server] = int(found.pop(_STEP))
            self._inbox.append(Listed(server, found, whole=True))

    def _read_leases(self) -> None:
        members = self._name("servers")
        known = sorted({*map(int, self._redis.smembers(members)), *self._steps})
        batch = self._redis.pipeline(transaction=False)
        for server in known:
            batch.exists(self._name(server))
        holders = frozenset(one for one, held in zip(known, batch.execute(), strict=True) if held)
        for server in known:
            if server not in holders:
                self._steps.pop(server, None)
                self._redis.srem(members, server)
            elif server != self._server and server not in self._steps:
                self._read_whole(server)
        self._inbox.append(Leases(holders))
