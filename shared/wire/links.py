"""Links to a server's page. What they carry is in the fragment, which no server or log sees."""

from dataclasses import dataclass
from urllib.parse import parse_qsl, urlencode, urlsplit

import segno

CODE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"  # None can be taken for another.
CODE_LENGTH = 8


def pairing_code(typed: str) -> str | None:
    """The code, however it was typed, if the text has the shape of one."""
    code = "".join(letter for letter in typed.upper() if letter not in "- ")
    return code if len(code) == CODE_LENGTH and code.isalnum() else None


@dataclass(frozen=True)
class PageLink:
    page: str  # Such as "http://192.168.1.5:8049/".
    invite: str = ""  # A ticket to the server.
    room: int | None = None
    key: str = ""  # A ticket to that room.
    pair: str = ""

    def __str__(self) -> str:
        parts = {"invite": self.invite, "room": self.room, "key": self.key, "pair": self.pair}
        fragment = urlencode({name: value for name, value in parts.items() if value})
        return f"{self.page}#{fragment}" if fragment else self.page

    @classmethod
    def parse(cls, text: str) -> "PageLink":
        page, _, fragment = text.strip().partition("#")
        parts = dict(parse_qsl(fragment))
        room = parts.get("room", "")
        return cls(
            page if page.endswith("/") else f"{page}/",
            parts.get("invite", ""),
            int(room) if room.isdecimal() and len(room) < 13 else None,
            parts.get("key", ""),
            parts.get("pair", ""),
        )

    @property
    def address(self) -> str:
        """As short as a browser will take it."""
        return self.page.removeprefix("http://").rstrip("/")

    @property
    def secure(self) -> bool:
        return urlsplit(self.page).scheme == "https"

    def qr(self) -> segno.QRCode:
        return segno.make_qr(str(self), error="m")

    def qr_rows(self) -> list[str]:
        """Of "1" for dark and "0" for light, without the quiet zone."""
        return ["".join(map(str, row)) for row in self.qr().matrix]
