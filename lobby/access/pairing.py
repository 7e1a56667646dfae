"""Short codes that make another device the same player."""

import secrets
from dataclasses import dataclass

from shared.wire.links import CODE_LENGTH, CODE_LETTERS, pairing_code

LASTS_S = 300


@dataclass
class Offer:
    player_id: str
    name: str
    expires_at: float
    taken_by: str = ""  # A key. It may try again, if its welcome was lost.


class Pairings:
    def __init__(self) -> None:
        self._offers: dict[str, Offer] = {}

    def offer(self, player_id: str, name: str, now: float) -> str:
        """A new code, in place of the player's last."""
        self._offers = {c: one for c, one in self._offers.items() if one.player_id != player_id}
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        self._offers[code] = Offer(player_id, name, now + LASTS_S)
        return f"{code[: CODE_LENGTH // 2]}-{code[CODE_LENGTH // 2 :]}"

    def find(self, typed: str, key: str, now: float) -> Offer | None:
        offer = self._offers.get(pairing_code(typed) or "")
        return offer if offer and offer.expires_at > now and offer.taken_by in ("", key) else None

    def forget_old(self, now: float) -> None:
        self._offers = {code: one for code, one in self._offers.items() if one.expires_at > now}
