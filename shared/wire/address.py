"""Where a server is."""

import ipaddress
import os
import re
from typing import NamedTuple

import ifaddr

from shared.errors import Refused

DEFAULT_PORT = 8048


def local_only() -> bool:
    """Whether listeners stay on loopback, and nothing is announced or sought on the LAN."""
    return os.environ.get("ZEDCADE_LOCAL", "") not in ("", "0")


def own_addresses() -> list[str]:
    """This computer's IPv4 addresses that friends might reach, the likeliest first."""
    if local_only():
        return ["127.0.0.1"]
    found = [ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips]
    usable = [ip for ip in found if isinstance(ip, str) and not ip.startswith("127.")]
    # Home routers hand out 192.168 and 10; 172 is often a container's bridge.
    order = ("192.168.", "10.", "")
    usable.sort(
        key=lambda ip: (ip.startswith("169.254."), [*map(ip.startswith, order)].index(True))
    )
    return list(dict.fromkeys(usable)) or ["127.0.0.1"]


class Address(NamedTuple):
    host: str
    port: int = DEFAULT_PORT

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    @classmethod
    def parse(cls, text: str) -> "Address":
        """From HOST, HOST:PORT, an IPv6 address, or [IPv6]:PORT. Raises Refused."""
        text = text.strip()
        bare_ipv6 = text.count(":") > 1 and not text.startswith("[")
        found = re.fullmatch(
            r"(?:\[(?P<ipv6>[^]]+)]|(?P<name>[\w-]+(\.[\w-]+)*\.?))(?::(?P<port>[^:]*))?",
            f"[{text}]" if bare_ipv6 else text,
        )
        try:
            if not found:
                raise ValueError(text)
            host = str(ipaddress.IPv6Address(found["ipv6"])) if found["ipv6"] else found["name"]
            host = host if found["ipv6"] else host.encode("idna").decode().lower()
        except ValueError:
            raise Refused(
                f"{text[:60]!r} is not an address: write HOST or HOST:PORT, such as 192.168.1.20"
            ) from None
        port = str(DEFAULT_PORT) if found["port"] is None else found["port"]
        if not (re.fullmatch(r"[0-9]{1,5}", port) and 0 < int(port) < 65536):
            raise Refused(f"the port must be a number from 1 to 65535, not {port[:20]!r}")
        return cls(host, int(port))
