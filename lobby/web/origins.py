"""Keeping other sites from using a visitor's browser against a server on their network."""

import ipaddress
import socket
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from shared.errors import Refused
from shared.wire.links import PAGE_MAX, Site

# Nobody on the internet can make one of these point at a LAN.
_PRIVATE_ENDINGS = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal")


def _header(request: Any, name: bytes) -> str:
    return str((request.getHeader(name) or b"").decode("latin-1").lower())


def _host_in(netloc: str) -> str:
    try:
        return (urlsplit(f"//{netloc}").hostname or "?").rstrip(".")
    except ValueError:
        return "?."


def _address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


class Origins:
    def __init__(self, web_hosts: Iterable[str]) -> None:
        self._named = {_host_in(host.lower().split("//")[-1]) for host in web_hosts}
        self._own = socket.gethostname().lower()

    def check(self, request: Any) -> None:
        """Raises Refused. A program sends no Origin, and a browser cannot leave out Host."""
        netloc, origin = _header(request, b"Host"), _header(request, b"Origin")
        if netloc and not self._is_ours(_host_in(netloc)):
            raise Refused(
                "this server does not go by that name: use its number, "
                "or have the host add the name to web_hosts in server.toml",
                "host",
            )
        # Behind a proxy, Host may be the server's own and Origin the public name.
        theirs = origin.partition("://")[2]
        if origin and not (theirs and (theirs == netloc or _host_in(theirs) in self._named)):
            raise Refused("another site cannot use this server", "origin")

    def _is_ours(self, host: str) -> bool:
        private = "." not in host or host.endswith(_PRIVATE_ENDINGS)
        return private or host == self._own or host in self._named or bool(_address(host))


def page_of(request: Any) -> str:
    """Where a client found the page, if its friends could find it there too. Only it is told."""
    said = request.args.get(b"page", [b""])[0].decode("latin-1") or _header(request, b"Origin")
    try:
        site = Site.parse(said)
    except Refused:
        return ""
    address = _address(site.host)
    local = address.is_loopback if address else site.host.rpartition(".")[2] == "localhost"
    return "" if local or len(str(site)) > PAGE_MAX else str(site)
