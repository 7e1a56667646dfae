"""Holding the web port open to the internet, by IPv4 and IPv6, and saying how that stands."""

import asyncio
import socket
from contextlib import suppress
from pathlib import Path

import msgspec

from lobby.access.reach import ANYWHERE, BY_IPV6, Finding
from lobby.addresses import is_private
from lobby.net.router import Router
from shared import files
from shared.errors import Refused, ZedcadeError
from shared.wire.address import Address
from shared.wire.records import InternetState, Way

LEASE_S = 600
PORTS_TRIED = 5
FORMAT = 1

_TRY_ANOTHER = ("606", "718")  # The port is not allowed, or is taken.
_TUNNEL = "A tunnel gets past that."
# Addresses for examples. Connecting a datagram socket to one only looks up the route.
_FAR_AWAY = {socket.AF_INET: "192.0.2.1", socket.AF_INET6: "2001:db8::1"}


class _Note(msgspec.Struct):
    version: int
    port: int


class _Closed(Exception):
    def __init__(self, state: InternetState, text: str) -> None:
        self.state, self.text = state, text


class Lease:
    def __init__(self, listening: Address, note: Path) -> None:
        """The `note` outlasts a crash, as the router's mapping does."""
        self._listening, self._note = listening, note
        self._outer: int | None = None  # The port that the router forwards.
        self._pinhole: tuple[Router, int] | None = None
        with suppress(ZedcadeError, msgspec.DecodeError):
            self._outer = msgspec.json.decode(files.read(note), type=_Note).port

    async def renew(self, any_port: bool) -> Finding:
        """Unless `any_port` will do, the router's must be the same as ours."""
        by_ipv6 = asyncio.create_task(self._open_ipv6())
        try:
            way = _way(ANYWHERE, await self._open_ipv4(any_port))
        except _Closed as closed:
            return _without_ipv4(closed, *await by_ipv6)
        others, _ = await by_ipv6
        return Finding("open", f"Friends anywhere can reach it at {way.page}", (way, *others))

    async def give_back(self) -> None:
        """Raises Refused if the router may still let people in."""
        if self._outer:
            router = await Router.find(self._own(socket.AF_INET))
            await router.public_address()
            await router.give_back(self._outer)
            self.forget()
        if self._pinhole:
            router, pinhole = self._pinhole
            await router.close_pinhole(pinhole)
            self._pinhole = None

    def forget(self) -> None:
        self._outer = None
        with suppress(OSError):
            self._note.unlink()

    async def _open_ipv4(self, any_port: bool) -> Address:
        if not (own := self._own(socket.AF_INET)):
            raise _Closed("refused", "The server is on no network that leads out by IPv4.")
        if not is_private(own):
            return Address(own, self._listening.port)
        try:
            router = await Router.find(own)
            public = await router.public_address()
            # Some routers keep quiet about an address that they know to be private.
            if is_private(public) if public else await router.is_connected():
                raise _Closed(
                    "nat",
                    "There is a second NAT beyond your router: your provider's, or another "
                    f"router. No port of yours can be reached through it. {_TUNNEL}",
                )
            if not public:
                text = "The router has no public address: it is offline, or behind a second NAT."
                raise _Closed("nat", f"{text} A tunnel gets past a second NAT.")
            return Address(public, await self._forward(router, any_port))
        except Refused as refusal:
            text = f"The router refuses to open the port: {refusal}. {_TUNNEL}"
            raise _Closed("refused", text) from None

    async def _forward(self, router: Router, any_port: bool) -> int:
        inner = self._listening.port
        ports = range(inner, min(inner + (PORTS_TRIED if any_port else 1), 65536))
        if self._outer and self._outer not in ports:
            await router.give_back(self._outer)
            self.forget()
        for outer in sorted(ports, key=lambda port: port != self._outer):
            try:
                await router.forward(outer, inner, LEASE_S)
            except Refused as refusal:
                if refusal.code not in _TRY_ANOTHER:
                    raise
                last = refusal
                continue
            if outer != self._outer:
                self._outer = outer
                with suppress(ZedcadeError):
                    files.write(self._note, msgspec.json.encode(_Note(FORMAT, outer)))
            return outer
        raise last

    async def _open_ipv6(self) -> tuple[tuple[Way, ...], bool]:
        """The way in, if there is one, and whether the router has said that it is open."""
        if is_private(own := self._own(socket.AF_INET6)):
            return (), False
        ways = (_way(BY_IPV6, Address(own, self._listening.port)),)
        try:
            router = await Router.find(own)
            if (pinhole := await router.open_pinhole(self._listening.port, LEASE_S)) is not None:
                self._pinhole = router, pinhole
        except Refused:
            return ways, False
        return ways, True

    def _own(self, family: socket.AddressFamily) -> str:
        """The address from which this computer reaches the internet, if the server is on it."""
        with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as probe:
            probe.connect((_FAR_AWAY[family], 9))
            own: str = probe.getsockname()[0]
            everywhere = ("::", "0.0.0.0") if family == socket.AF_INET else ("::",)
            return own if self._listening.host in (own, *everywhere) else ""
        return ""


def _way(label: str, address: Address) -> Way:
    return Way(label, f"http://{address}/")


def _without_ipv4(closed: _Closed, ways: tuple[Way, ...], let_in: bool) -> Finding:
    if not ways:
        return Finding(closed.state, closed.text)
    ipv6 = "can" if let_in else "may, if the router's firewall lets them,"
    text = f"{closed.text} Meanwhile, friends with IPv6 {ipv6} reach it at {ways[0].page}"
    return Finding(closed.state, text, ways)
