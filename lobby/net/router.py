"""Asking a home router, by UPnP, to let a port in."""

import asyncio
import socket
from contextlib import suppress
from typing import Any
from urllib.parse import urlsplit

import ifaddr
from async_upnp_client.aiohttp import AiohttpRequester
from async_upnp_client.client import UpnpDevice
from async_upnp_client.client_factory import UpnpFactory
from async_upnp_client.exceptions import UpnpActionError, UpnpError
from async_upnp_client.search import SsdpSearchListener
from async_upnp_client.utils import CaseInsensitiveDict

from lobby.addresses import number_of
from shared.errors import Refused
from shared.text import one_line

SEARCHES, SEARCH_S = 3, 0.7  # A search is one datagram, which may be lost.
DESCRIPTION = "Zedcade"

_GATEWAY = "urn:schemas-upnp-org:device:InternetGatewayDevice:1"  # Later versions answer too.
_CONNECTIONS = ("WANIPConnection", "WANPPPConnection")
_FIREWALL = "WANIPv6FirewallControl"
# Error codes of the gateway's specification.
_ONLY_PERMANENT = "725"
_NO_SUCH_ENTRY = "714"


class Router:
    """Its methods raise Refused, with the router's own error code if it gave one."""

    def __init__(self, device: UpnpDevice, own: str) -> None:
        self._services, self._own = device.all_services, own

    @classmethod
    async def find(cls, own: str) -> "Router":
        """On the network where this computer has the address `own`."""
        factory = UpnpFactory(AiohttpRequester(), non_strict=True)
        try:
            return cls(await factory.async_create_device(await _location(own)), own)
        except (UpnpError, OSError, ValueError):
            raise Refused("it does not answer, so its UPnP is probably switched off") from None

    async def public_address(self) -> str:
        """Empty if it has none. Of several connections, only the one that is up is used after."""
        for service in self._named(*_CONNECTIONS):
            with suppress(Refused):
                address = (await _call(service, "GetExternalIPAddress")).get("NewExternalIPAddress")
                if address != "0.0.0.0" and number_of(address or ""):
                    self._services = [service]
                    return str(address)
        return ""

    async def is_connected(self) -> bool:
        for service in self._named(*_CONNECTIONS):
            with suppress(Refused):
                if (await _call(service, "GetStatusInfo")).get(
                    "NewConnectionStatus"
                ) == "Connected":
                    return True
        return False

    async def forward(self, outer: int, inner: int, seconds: int) -> None:
        """Also to renew the lease."""
        try:
            await self._mapping(
                "AddPortMapping",
                outer,
                NewInternalPort=inner,
                NewInternalClient=self._own,
                NewEnabled=True,
                NewPortMappingDescription=DESCRIPTION,
                NewLeaseDuration=seconds,
            )
        except Refused as refusal:
            if not (seconds and refusal.code == _ONLY_PERMANENT):
                raise
            await self.forward(outer, inner, 0)

    async def give_back(self, outer: int) -> None:
        """Unless the port has gone to somebody else meanwhile."""
        try:
            entry = await self._mapping("GetSpecificPortMappingEntry", outer)
            if entry.get("NewPortMappingDescription") == DESCRIPTION and (
                entry.get("NewInternalClient") == self._own
            ):
                await self._mapping("DeletePortMapping", outer)
        except Refused as refusal:
            if refusal.code != _NO_SUCH_ENTRY:
                raise

    async def open_pinhole(self, port: int, seconds: int) -> int | None:
        """In its IPv6 firewall, or to renew one. Returns its id, or None if there is no need."""
        firewall = self._first(_FIREWALL)
        if not (await _call(firewall, "GetFirewallStatus")).get("FirewallEnabled"):
            return None
        hole = await _call(
            firewall,
            "AddPinhole",
            RemoteHost="",
            RemotePort=0,
            InternalClient=self._own,
            InternalPort=port,
            Protocol=int(socket.IPPROTO_TCP),
            LeaseTime=seconds,
        )
        return hole.get("UniqueID")

    async def close_pinhole(self, pinhole: int) -> None:
        await _call(self._first(_FIREWALL), "DeletePinhole", UniqueID=pinhole)

    async def _mapping(self, action: str, outer: int, **more: object) -> dict[str, Any]:
        # Not by the library's IgdDevice, which cannot say "from any host" as routers want it.
        which = {"NewRemoteHost": "", "NewExternalPort": outer, "NewProtocol": "TCP"}
        return await _call(self._first(*_CONNECTIONS), action, **which, **more)

    def _named(self, *kinds: str) -> list[Any]:
        return [one for one in self._services if any(kind in one.service_type for kind in kinds)]

    def _first(self, *kinds: str) -> Any:
        if not (services := self._named(*kinds)):
            raise Refused("the router does not offer that")
        return services[0]


async def _call(service: Any, action: str, **arguments: object) -> dict[str, Any]:
    try:
        return dict(await service.action(action).async_call(**arguments))
    except UpnpActionError as error:
        said = one_line(f"{error.error_code} {error.error_desc or ''}"[:60])
        raise Refused(f'its answer is "{said}"', str(error.error_code)) from None
    except (UpnpError, OSError, KeyError, ValueError):
        raise Refused("it has stopped answering, or gives no proper answer") from None


async def _location(own: str) -> str:
    """Of the router's description. Raises OSError, such as TimeoutError."""
    locations: asyncio.Queue[str] = asyncio.Queue()

    def heard(answer: CaseInsensitiveDict) -> None:
        location = str(answer.get("location", ""))
        with suppress(ValueError):
            if _is_beside(urlsplit(location).hostname or "", str(answer.get("_host")), own):
                locations.put_nowait(location)

    source = (own, 0, 0, _adapter_of(own)) if ":" in own else (own, 0)
    listener = SsdpSearchListener(callback=heard, source=source, timeout=1, search_target=_GATEWAY)
    await listener.async_start()
    try:
        for _ in range(SEARCHES):
            listener.async_search()
            with suppress(TimeoutError):
                return await asyncio.wait_for(locations.get(), SEARCH_S)
        raise TimeoutError
    finally:
        listener.async_stop()


def _is_beside(host: str, sender: str, own: str) -> bool:
    """So that nothing on the LAN can send the server to fetch from somewhere else."""
    if ":" not in own:
        return host == sender
    theirs, ours = number_of(host), number_of(own)
    return bool(theirs and ours and theirs.packed[:8] == ours.packed[:8])


def _adapter_of(own: str) -> int:
    adapters = (one for one in ifaddr.get_adapters() if any(ip.ip[0] == own for ip in one.ips))
    return next((adapter.index or 0 for adapter in adapters), 0)
