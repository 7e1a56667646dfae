"""What a server says of itself by mDNS, and the networks that it is said and heard on."""

import asyncio
import contextlib
import ipaddress
import logging
import threading
from collections.abc import Callable, Coroutine, Mapping, Sequence
from typing import Annotated

import ifaddr
import msgspec
from zeroconf.asyncio import AsyncZeroconf

from shared import VERSION
from shared.text import TITLE_MAX, one_line
from shared.wire.address import local_only
from shared.wire.requests import PROTOCOL

log = logging.getLogger(__name__)
# It logs a traceback for every adapter that is unplugged, and for strangers' malformed packets.
logging.getLogger("zeroconf").propagate = False

SERVICE = "_zedcade._tcp.local."
RESCAN_S = 5.0
CLOSE_S = 3.0

Count = Annotated[int, msgspec.Meta(ge=0, lt=10**6)]
# Runs until it is cancelled. It is given this computer's addresses on all its networks.
Task = Callable[[AsyncZeroconf, Sequence[str]], Coroutine[None, None, None]]


class Advert(msgspec.Struct, frozen=True):
    """The TXT record. Keys that a later release adds are ignored."""

    id: Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{64}\Z")]  # The certificate's SHA-256.
    name: str
    players: Count = 0
    locked: bool = False
    version: str = VERSION
    protocol: Count = PROTOCOL

    def properties(self) -> dict[str, str]:
        fields = msgspec.structs.asdict(self) | {"locked": int(self.locked)}
        return {key: str(value) for key, value in fields.items()}

    @classmethod
    def read(cls, properties: Mapping[str, str | None]) -> "Advert | None":
        """None unless it makes sense. Anyone on the network may have written it."""
        try:
            advert = msgspec.convert({"version": "?", **properties}, cls, strict=False)
        except msgspec.ValidationError:
            return None
        name, version = one_line(advert.name)[:TITLE_MAX], one_line(advert.version)[:20]
        return msgspec.structs.replace(advert, name=name or "?", version=version)


def interfaces() -> list[str]:
    """This computer's addresses on every adapter but loopback."""
    hosts = {
        ip.ip if isinstance(ip.ip, str) else ip.ip[0]
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
    }
    addresses = {host: ipaddress.ip_address(host) for host in hosts}
    return sorted(
        host for host, ip in addresses.items() if not (ip.is_loopback or ip.is_unspecified)
    )


async def _open(hosts: list[str]) -> AsyncZeroconf | None:
    """mDNS on as many of `hosts` as will have it. The library gives up at the first that fails."""
    with contextlib.suppress(OSError, RuntimeError):
        return AsyncZeroconf(hosts)
    working = []
    for host in hosts:
        try:
            await AsyncZeroconf([host]).async_close()
            working.append(host)
        except (OSError, RuntimeError) as error:
            log.info("no LAN discovery on %s: %s", host, error)
    return AsyncZeroconf(working) if working else None


class Lan:
    """Keeps a task going on every network, in a thread of its own, as networks come and go.

    IPv4 and IPv6 each get a run of the task, since not every system lets them share a socket.
    Nothing that fails here is felt outside, and under ZEDCADE_LOCAL nothing happens at all.
    """

    def __init__(self, task: Task, wanted: Callable[[str], bool] = lambda host: True) -> None:
        self.trouble = ""  # Why no network is in use.
        self._task, self._wanted = task, wanted
        self._open_count = 0
        self._closing = asyncio.Event()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._thread = threading.Thread(target=self._run, name="discovery", daemon=True)

    def start(self) -> None:
        if local_only():
            self.trouble = "ZEDCADE_LOCAL turns discovery off"
        else:
            self._loop = asyncio.new_event_loop()
            self._thread.start()

    def close(self, wait: bool = True) -> None:
        if self._loop:
            with contextlib.suppress(RuntimeError):  # It has closed already.
                self._loop.call_soon_threadsafe(self._closing.set)
            self._thread.join(CLOSE_S if wait else 0)

    def _run(self) -> None:
        assert self._loop
        with contextlib.closing(self._loop):
            self._loop.run_until_complete(self._supervise())

    def _hosts(self) -> list[str]:
        try:
            return list(filter(self._wanted, interfaces()))
        except (OSError, ValueError) as error:
            log.info("the network adapters cannot be listed: %s", error)
            return []

    async def _supervise(self) -> None:
        known: list[str] = []
        runs: dict[bool, asyncio.Task[None]] = {}  # By whether it is for IPv6.
        while not self._closing.is_set():
            if (hosts := self._hosts()) != known:
                await cancel_all(list(runs.values()))
                known = hosts
            for six in {":" in host for host in hosts}:
                if six not in runs or runs[six].done():
                    runs[six] = asyncio.create_task(self._serve(hosts, six))
            if not hosts:
                self.trouble = "this computer is on no network"
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), RESCAN_S)
        await cancel_all(list(runs.values()))

    async def _serve(self, hosts: list[str], six: bool) -> None:
        try:
            if zeroconf := await _open([host for host in hosts if (":" in host) == six]):
                self._open_count, self.trouble = self._open_count + 1, ""
                try:
                    await self._task(zeroconf, hosts)
                finally:
                    self._open_count -= 1
                    await zeroconf.async_close()
        except Exception as error:
            log.info("LAN discovery over IPv%d failed: %r", 6 if six else 4, error)
        if not self._open_count:
            self.trouble = "no network adapter allows discovery (UDP port 5353)"
        await asyncio.sleep(12 * RESCAN_S)  # Before another try on the same adapters.


async def cancel_all(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
