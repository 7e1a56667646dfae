"""Finding the servers on the LAN, and an address at which each one answers."""

import asyncio
import ipaddress
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from zeroconf import BadTypeInNameException, DNSQuestionType, ServiceStateChange
from zeroconf.asyncio import AsyncServiceBrowser, AsyncZeroconf

from shared.wire.address import Address
from shared.wire.discovery import SERVICE, Advert, Lan, cancel_all
from shared.wire.pinning import fingerprint
from shared.wire.tls import any_certificate

SERVICES_MAX = 64
ADDRESSES_MAX = 32
LOOK_S = 0.5  # Between looks at what has been heard. A look seldom sends anything.
RESOLVE_MS = 3000
RETRY_S = 5.0
ANSWER_S = 2.0
HEAD_START_S = 0.1  # That each address has over the next.


@dataclass(frozen=True)
class Server:
    advert: Advert
    addresses: tuple[Address, ...]  # The likeliest first.
    answered: Address | None = None  # Where it has shown the certificate that its id names.
    tried: bool = False

    @property
    def address(self) -> Address:
        """The one to join."""
        return self.answered or self.addresses[0]


def _ranked(addresses: Iterable[Address]) -> tuple[Address, ...]:
    """Always the same order, so that a server's certificate stays pinned to one address."""

    def rank(address: Address) -> tuple[object, ...]:
        ip = ipaddress.ip_address(address.host)
        # 172 is often a container's bridge.
        return ip.is_loopback, ip.is_link_local, ip.version, address.host[:4] == "172.", address

    return tuple(sorted(set(addresses), key=rank))[:ADDRESSES_MAX]


async def fingerprint_at(address: Address) -> str:
    """The SHA-256 of the certificate that is shown there. Nothing is sent but a TLS greeting."""
    _, writer = await asyncio.open_connection(*address, ssl=any_certificate(), server_hostname="")
    certificate = writer.get_extra_info("ssl_object").getpeercert(binary_form=True)
    writer.transport.abort()
    return fingerprint(certificate or b"")


async def reach(server_id: str, addresses: Sequence[Address]) -> Address | None:
    """The first address to answer as that server. On this side of a VPN or a container's bridge,
    the same address may be dead, or somebody else's."""
    found: asyncio.Queue[Address | None] = asyncio.Queue()

    async def attempt(order: int, address: Address) -> None:
        await asyncio.sleep(order * HEAD_START_S)
        try:
            async with asyncio.timeout(ANSWER_S):
                shown = await fingerprint_at(address)
        except (OSError, ValueError):
            shown = ""
        found.put_nowait(address if shown == server_id else None)

    attempts = [asyncio.create_task(attempt(*pair)) for pair in enumerate(addresses)]
    try:
        for _ in attempts:
            if address := await found.get():
                return address
        return None
    finally:
        await cancel_all(attempts)


class Finder:
    """Looks for servers in the background, until it is closed."""

    def __init__(self) -> None:
        self.servers: tuple[Server, ...] = ()  # One for each id, by name. Read it from any thread.
        self._heard: dict[object, Server] = {}  # One for each service on each of IPv4 and IPv6.
        self.lan = Lan(self._browse)
        self.lan.start()

    def close(self, wait: bool = True) -> None:
        self.lan.close(wait)

    def _note(self, key: object, server: Server | None) -> None:
        if server:
            self._heard[key] = server
        else:
            self._heard.pop(key, None)
        by_id: dict[str, list[Server]] = {}
        for heard in self._heard.values():
            by_id.setdefault(heard.advert.id, []).append(heard)
        merged = map(_merge, by_id.values())
        self.servers = tuple(sorted(merged, key=lambda s: (s.advert.name.casefold(), s.advert.id)))

    async def _browse(self, zeroconf: AsyncZeroconf, hosts: Sequence[str]) -> None:
        following: dict[str, asyncio.Task[None]] = {}

        def changed(name: str, state_change: ServiceStateChange, **_: object) -> None:
            if state_change is ServiceStateChange.Removed:
                if task := following.pop(name, None):
                    task.cancel()
            elif name not in following and len(following) < SERVICES_MAX:
                following[name] = asyncio.create_task(self._follow(zeroconf, name))

        # Answers are asked for by multicast: a unicast one would reach only one of the programs
        # on this computer that share the mDNS port.
        browser = AsyncServiceBrowser(
            zeroconf.zeroconf, SERVICE, [changed], question_type=DNSQuestionType.QM
        )
        try:
            await asyncio.Event().wait()
        finally:
            await browser.async_cancel()
            await cancel_all(list(following.values()))

    async def _follow(self, zeroconf: AsyncZeroconf, name: str) -> None:
        """Keep one service's row up to date."""
        key, clock = object(), asyncio.get_running_loop().time
        last: Server | None = None
        retry_at = 0.0
        try:
            while True:
                server = await _resolve(zeroconf, name)
                if server and last and _same_place(server, last):
                    server = replace(last, advert=server.advert)
                self._note(key, server)
                if server and not server.answered and (not server.tried or clock() >= retry_at):
                    answered = await reach(server.advert.id, server.addresses)
                    server = replace(server, answered=answered, tried=True)
                    retry_at = clock() + RETRY_S
                    self._note(key, server)
                last = server
                await asyncio.sleep(LOOK_S if server else RETRY_S)
        finally:
            self._note(key, None)


async def _resolve(zeroconf: AsyncZeroconf, name: str) -> Server | None:
    try:
        info = await zeroconf.async_get_service_info(SERVICE, name, RESOLVE_MS, DNSQuestionType.QM)
    except BadTypeInNameException:
        return None
    if not (info and info.port and (advert := Advert.read(info.decoded_properties))):
        return None
    addresses = _ranked(Address(host, info.port) for host in info.parsed_scoped_addresses())
    return Server(advert, addresses) if addresses else None


def _same_place(one: Server, other: Server) -> bool:
    return (one.advert.id, one.addresses) == (other.advert.id, other.addresses)


def _merge(sightings: list[Server]) -> Server:
    answered = _ranked(seen.answered for seen in sightings if seen.answered)
    return Server(
        max(sightings, key=lambda seen: bool(seen.answered)).advert,
        _ranked(address for seen in sightings for address in seen.addresses),
        answered[0] if answered else None,
        bool(answered) or all(seen.tried for seen in sightings),
    )
