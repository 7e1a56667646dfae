"""Keeping other sites from using a visitor's browser against a server on their network."""

import hmac
import socket
from collections.abc import Iterable
from typing import Any
from urllib.parse import urlsplit

from lobby.addresses import is_private, number_of
from lobby.service.server import LobbyServer
from shared.errors import Refused
from shared.wire.links import PAGE_MAX, Site


def _header(request: Any, name: bytes) -> str:
    return str((request.getHeader(name) or b"").decode("latin-1").lower())


def _host_in(netloc: str) -> str:
    try:
        return (urlsplit(f"//{netloc}").hostname or "?").rstrip(".")
    except ValueError:
        return "?."


def host_asked_for(request: Any) -> str:
    return _host_in(_header(request, b"Host"))


class Origins:
    def __init__(self, web_hosts: Iterable[str], server: LobbyServer) -> None:
        self._listed = {_host_in(host.lower().split("//")[-1]) for host in web_hosts}
        self._server, self._reach = server, server.access.reach
        self._own = socket.gethostname().lower()

    @property
    def _named(self) -> set[str]:
        public = self._reach.public
        return self._listed | {public.host.rstrip(".")} if public else self._listed

    def check(self, request: Any) -> None:
        """Raises Refused. A program sends no Origin, and a browser cannot leave out Host."""
        netloc, origin = _header(request, b"Host"), _header(request, b"Origin")
        if netloc and not self._is_ours(_host_in(netloc)):
            raise Refused(
                "this server does not go by that name: use its number, "
                "or have the host set public_url, or add to web_hosts, in server.toml",
                "host",
            )
        # Behind a proxy, Host may be the server's own and Origin the public name.
        theirs = origin.partition("://")[2]
        ours = theirs and (theirs == netloc or _host_in(theirs) in self._named)
        if origin and not (ours or self._vouched_for(request)):
            raise Refused("another site cannot use this server", "origin")

    def _vouched_for(self, request: Any) -> bool:
        right, shown = voucher_for(request, self._server), request.args.get(b"voucher", [b""])[0]
        return bool(right) and hmac.compare_digest(right.encode(), shown)

    def _is_ours(self, host: str) -> bool:
        return is_private(host) or host in (self._own, *self._named) or bool(number_of(host))


def voucher_for(request: Any, server: LobbyServer) -> str:
    """That its page is one of this lobby's, if there are other servers to show that to."""
    origin = _header(request, b"Origin")
    return origin and server.voucher_for(origin)


def page_of(request: Any) -> str:
    """Where a client found the page, if its friends could find it there too. Only it is told."""
    said = request.args.get(b"page", [b""])[0].decode("latin-1") or _header(request, b"Origin")
    try:
        site = Site.parse(said)
    except Refused:
        return ""
    address = number_of(site.host)
    local = address.is_loopback if address else site.host.rpartition(".")[2] == "localhost"
    return "" if local or len(str(site)) > PAGE_MAX else str(site)
