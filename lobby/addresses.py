"""Telling visitors apart by their addresses, and the LAN from the internet."""

import ipaddress
from collections.abc import Iterable
from functools import lru_cache

IpAddress = ipaddress.IPv4Address | ipaddress.IPv6Address

# Nobody on the internet can make one of these point at a LAN.
_PRIVATE_ENDINGS = (".local", ".localhost", ".lan", ".home", ".home.arpa", ".internal")


def number_of(host: str) -> IpAddress | None:
    """None for a name."""
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


class Networks:
    def __init__(self, listed: Iterable[str], key: str = "") -> None:
        """Raises ValueError, which starts with `key`."""
        self._networks = []
        for text in listed:
            try:
                self._networks.append(ipaddress.ip_network(text.strip(), strict=False))
            except ValueError:
                raise ValueError(
                    f"{key}: {text[:60]!r} is not an address such as 127.0.0.1, "
                    "or a network such as 10.0.0.0/8"
                ) from None

    def __bool__(self) -> bool:
        return bool(self._networks)

    def __contains__(self, host: str) -> bool:
        number = number_of(host) if self._networks else None
        return number is not None and any(number in network for network in self._networks)


# 100.64 is for providers' own NATs, and for VPNs.
_PRIVATE = Networks(
    ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10", "169.254.0.0/16",
     "127.0.0.0/8", "0.0.0.0/8", "::1", "fc00::/7", "fe80::/10")
)  # fmt: skip


def is_private(host: str) -> bool:
    """Whether a number or a name means nothing on the internet."""
    if number_of(host):
        return host in _PRIVATE
    return "." not in host or host.rstrip(".").endswith(_PRIVATE_ENDINGS)


@lru_cache(4096)
def source_of(address: str) -> str:
    """What limits count as one address. On the internet, every home has a /64 of IPv6."""
    if ":" not in address or is_private(address):
        return address
    return str(ipaddress.ip_network(f"{address}/64", strict=False))
