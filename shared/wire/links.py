"""Links to a server's page. What they carry is in the fragment, which no server or log sees."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import segno

from shared.errors import Refused
from shared.wire.address import Address

PAGE_MAX = 200  # Or the QR code would be too fine to scan.
TICKET_MAX = 100
CODE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # None can be taken for another.
CODE_LENGTH = 8


def pairing_code(typed: str) -> str | None:
    """The code, however it was typed, if the text has the shape of one."""
    code = "".join(letter for letter in typed.upper() if letter not in "- ")
    return code if len(code) == CODE_LENGTH and code.isalnum() else None


@dataclass(frozen=True, repr=False)
class PageLink:
    page: str  # Such as "http://192.168.1.5:8049/".
    invite: str = ""  # A ticket to the server.
    room: int | None = None
    key: str = ""  # A ticket to that room.
    pair: str = ""
    cert: str = ""  # The short form of the server's fingerprint.

    def __str__(self) -> str:
        parts = {name: value for name, value in vars(self).items() if value and name != "page"}
        return f"{self.page}#{urlencode(parts)}" if parts else self.page

    @classmethod
    def parse(cls, text: str) -> "PageLink":
        page, _, fragment = text.strip().partition("#")
        # A sentence may have ended right after it.
        parts = {name: value.rstrip(".,;!?)") for name, value in parse_qsl(fragment)}
        room = parts.get("room") or (fragment[5:] if fragment.startswith("room-") else "")
        return cls(
            page,
            room=int(room) if room.isdecimal() and len(room) < 13 else None,
            **{
                name: parts.get(name, "")[:TICKET_MAX] for name in ("invite", "key", "pair", "cert")
            },
        )

    @property
    def address(self) -> str:
        """As short as a browser will take it."""
        short = self.page.removeprefix("http://")
        return short if urlsplit(self.page).path.strip("/") else short.rstrip("/")

    def qr(self) -> segno.QRCode:
        return segno.make_qr(str(self), error="m")

    def qr_rows(self) -> list[str]:
        """Of "1" for dark and "0" for light, without the quiet zone."""
        return list(_qr_rows(self))


@lru_cache(64)  # Screens ask for the same link again and again.
def _qr_rows(link: PageLink) -> tuple[str, ...]:
    return tuple("".join(map(str, row)) for row in link.qr().matrix)


@dataclass(frozen=True)
class Site:
    """Where a server's page is. As text it leaves out what its link carried."""

    secure: bool
    host: str
    port: int
    path: str  # It starts and ends with a slash.
    link: PageLink = field(compare=False)

    @classmethod
    def parse(cls, text: str) -> "Site":
        """From the page's address, or a link to it. Raises Refused."""
        link = PageLink.parse(text)
        page = link.page
        if "://" not in page:  # As an address bar shows it. With a port it is a server's own.
            page = f"{'http' if re.match(r'[^/]*:[0-9]+(/|$)', page) else 'https'}://{page}"
        try:
            parts = urlsplit(page)
            usual = {"http": 80, "https": 443}[parts.scheme]
            netloc = parts.netloc if parts.port is not None else f"{parts.netloc}:{usual}"
            folder = quote(parts.path.removesuffix("/index.html").rstrip("/"), safe="/%")
            address = Address.parse(netloc)
        except (ValueError, KeyError, Refused):
            raise Refused(
                f"{link.page[:60]!r} is not an address: write http://HOST:PORT or https://HOST"
            ) from None
        return cls(parts.scheme == "https", *address, f"{folder}/", link)

    @property
    def netloc(self) -> str:
        return str(Address(self.host, self.port)).removesuffix(":443" if self.secure else ":80")

    def __str__(self) -> str:
        return f"{'https' if self.secure else 'http'}://{self.netloc}{self.path}"


def public_site(typed: str) -> Site:
    """Where a host says that friends find their page. Raises Refused."""
    site = Site.parse(typed)
    if len(str(site)) > PAGE_MAX:
        raise Refused(f"an address for links can have {PAGE_MAX} characters")
    return site


ServerAddress = Address | Site


def server_address(typed: str) -> ServerAddress:
    """From HOST[:PORT], a page's address or an invitation. Raises Refused."""
    text = typed.strip().strip("<>\"'")  # Mail and shells put those around a link.
    return Site.parse(text) if re.search("[/#]", text) else Address.parse(text)


def link_in(server: ServerAddress) -> PageLink:
    """What came with the address. With a game port's, nothing did."""
    return server.link if isinstance(server, Site) else PageLink("")
