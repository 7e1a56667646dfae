"""Whose request it is, when a proxy has brought it."""

import logging
from collections.abc import Iterable
from typing import Any

from lobby.addresses import Networks, number_of
from shared.errors import Refused
from shared.wire.address import Address

log = logging.getLogger(__name__)

# Only the first is believed. A proxy passes on, as they came, those that it does not write itself.
_FORWARDING = (b"X-Forwarded-For", b"Forwarded", b"X-Real-IP", b"X-Forwarded-Host", b"Via")


def is_forwarded(request: Any) -> bool:
    return any(map(request.requestHeaders.hasHeader, _FORWARDING))


class Proxies(Networks):
    """Those that the host has named."""

    def __init__(self, listed: Iterable[str]) -> None:
        super().__init__(listed)
        self._advised = bool(self)

    def visitor(self, peer: str, request: Any) -> str:
        """Each proxy adds its own peer at the end. The visitor wrote whatever is before that."""
        lines = request.requestHeaders.getRawHeaders(_FORWARDING[0], [])
        if lines and not self._advised:
            self._advised = True
            log.warning(
                "%s forwards for others, who all share its limits: "
                "if it is your proxy, add it to proxies in server.toml",
                peer,
            )
        hops = b",".join(lines).decode("latin-1").split(",")
        while peer in self and hops and (hop := _number_in(hops.pop())):
            peer = hop
        return peer


def _number_in(hop: str) -> str:
    """Some proxies add a port. A zone is dropped, as it can be any text."""
    try:
        number = number_of(Address.parse(hop.partition("%")[0]).host)
    except Refused:
        return ""
    return str(getattr(number, "ipv4_mapped", None) or number or "")
