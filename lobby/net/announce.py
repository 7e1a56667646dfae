"""Telling the LAN that this server is here."""

import asyncio
import ipaddress
from collections.abc import Sequence
from typing import Any

from twisted.internet import task, threads
from zeroconf import ServiceInfo
from zeroconf.asyncio import AsyncZeroconf

from lobby.service.server import LobbyServer
from shared.wire.address import Address
from shared.wire.discovery import SERVICE, Advert, Lan

UPDATE_S = 2.0
TTL_S = 20  # So long a server that has crashed stays on people's lists.
ADDRESSES_MAX = 24  # The answer has to fit a packet.


class Announcer:
    def __init__(self, advert: Advert, bound: Address) -> None:
        self.advert = advert  # Replace it, from any thread, and the LAN is told.
        self._port = bound.port
        self._bound = ipaddress.ip_address(bound.host.partition("%")[0])
        self.lan = Lan(self._keep_announcing, self._listens_on)

    def _listens_on(self, host: str) -> bool:
        address = ipaddress.ip_address(host)
        if self._bound.is_unspecified:
            return address.version <= self._bound.version
        return address == self._bound

    def _record(self, advert: Advert, hosts: Sequence[str]) -> ServiceInfo:
        # The host's own words stay in the TXT record, so this name is always legal and unique.
        label = f"zedcade-{advert.id[:12]}-{self._port}"
        return ServiceInfo(
            SERVICE,
            f"{label}.{SERVICE}",
            self._port,
            properties=advert.properties(),
            server=f"{label}.local.",
            host_ttl=TTL_S,
            other_ttl=TTL_S,
            parsed_addresses=sorted(hosts, key=lambda host: ":" in host)[:ADDRESSES_MAX],
        )

    async def _keep_announcing(self, zeroconf: AsyncZeroconf, hosts: Sequence[str]) -> None:
        told = self.advert
        record = self._record(told, hosts)
        await (await zeroconf.async_register_service(record, cooperating_responders=True))
        while True:
            await asyncio.sleep(UPDATE_S)
            if self.advert != told:
                told = self.advert
                await (await zeroconf.async_update_service(self._record(told, hosts)))


def announce(reactor: Any, server: LobbyServer, fingerprint: str, bound: Address) -> None:
    """Announce a server that listens on `bound`, until the reactor stops. "::" is both families."""

    def advert() -> Advert:
        here = sum(bool(person.connection) for person in server.people())
        return Advert(fingerprint, server.name, here, server.locked)

    def update() -> None:
        announcer.advert = advert()

    announcer = Announcer(advert(), bound)
    announcer.lan.start()
    task.LoopingCall(update).start(UPDATE_S / 2)
    reactor.addSystemEventTrigger("before", "shutdown", threads.deferToThread, announcer.lan.close)
