"""Short codes that make another device the same player."""

import secrets
from dataclasses import dataclass

from lobby.cluster.messages import CodeOffered
from lobby.cluster.peers import Peers
from shared.wire.links import CODE_LENGTH, CODE_LETTERS, pairing_code

LASTS_S = 300


@dataclass
class Offer:
    code: str
    player_id: str
    name: str
    expires_at: float
    taken_by: str = ""  # A key. It may try again, if its welcome was lost.


class Pairings:
    def __init__(self, peers: Peers) -> None:
        self._peers = peers
        self._offers: dict[str, Offer] = {}
        peers.on(CodeOffered, self._hear)

    def offer(self, player_id: str, name: str, now: float) -> str:
        """A new code, in place of the player's last."""
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        self._hold(offer := Offer(code, player_id, name, now + LASTS_S))
        self._share(offer, now)
        return f"{code[: CODE_LENGTH // 2]}-{code[CODE_LENGTH // 2 :]}"

    def take(self, offer: Offer, key: str, now: float) -> None:
        offer.taken_by = key
        self._share(offer, now)

    def withdraw(self, player_id: str, now: float) -> None:
        for offer in self._offers.values():
            if offer.player_id == player_id:
                offer.expires_at = now
                self._share(offer, now)

    def _hold(self, offer: Offer) -> None:
        others = (one for one in self._offers.values() if one.player_id != offer.player_id)
        self._offers = {one.code: one for one in (*others, offer)}

    def _share(self, offer: Offer, now: float) -> None:
        who, left_s = (offer.player_id, offer.name), offer.expires_at - now
        self._peers.send(None, CodeOffered(offer.code, *who, left_s, offer.taken_by))

    def _hear(self, server: int, said: CodeOffered) -> None:
        expires_at = self._peers.now + said.lasts_s
        self._hold(Offer(said.code, said.player, said.name, expires_at, said.taken_by))

    def find(self, typed: str, key: str, now: float) -> Offer | None:
        offer = self._offers.get(pairing_code(typed) or "")
        return offer if offer and offer.expires_at > now and offer.taken_by in ("", key) else None

    def forget_old(self, now: float) -> None:
        self._offers = {code: one for code, one in self._offers.items() if one.expires_at > now}
