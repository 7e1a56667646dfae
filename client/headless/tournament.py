"""`zedcade bot` in a tournament: one that it organises, or someone else's."""

import json
import math
import secrets
import time
from collections import deque
from collections.abc import Sequence

from msgspec import Struct

from client.headless.bot import BotOptions, connect_bots
from client.headless.connect import wait
from client.headless.picture_bot import PictureBot
from client.headless.table import print_table
from client.net.session import Session
from client.plans import Prepared
from client.play.bot_player import BotPlayer
from shared.errors import Refused
from shared.text import one_line
from shared.wire import reports
from shared.wire.replies import Refusal
from shared.wire.requests import Ready
from shared.wire.tournaments import Enter, GoOn, Listing, Organise, Tournament

ASK_AGAIN_S = 2.0
PLAYING_S = 0.02  # Between polls, so that a field too large to keep up still stays connected.


def run_tournament(options: BotOptions, target: Prepared | str, as_json: bool) -> None:
    """Organise a plan, or enter the tournament of that id or name, and play to its end."""
    sessions: list[Session] = []
    try:
        connect_bots(options, sessions)
        if isinstance(target, str):
            number = _find(sessions[0].tournaments, target)
        else:
            number = _organise(sessions, target, options.fast)
        result = _play(sessions, number, options.fast, organising=not isinstance(target, str))
    finally:
        for session in sessions:
            session.close()
    if as_json:
        print(json.dumps(reports.as_json(result)))
        return
    names = [one_line(entrant.name) for entrant in result.entrants]
    rows = [(str(r.place), names[r.entrant], str(r.points), r.tie_break) for r in result.table]
    print_table([("PLACE", "NAME", "POINTS", "TIE-BREAK"), *rows])


def _find(listings: Sequence[Listing], wanted: str) -> int:
    unfinished = [one for one in listings if one.state != "finished"]
    found = [one for one in unfinished if str(one.id) == wanted] or [
        one for one in unfinished if one.name.casefold() == wanted.casefold()
    ]
    if len(found) == 1:
        return found[0].id
    listed = ", ".join(f"{one.id} ({one_line(one.name)})" for one in found or unfinished)
    if found:
        raise Refused(f"several tournaments are named {wanted!r}: give the id of one of {listed}")
    raise Refused(f"there is no tournament {wanted!r} to enter: the server has {listed or 'none'}")


def _organise(sessions: Sequence[Session], prepared: Prepared, fast: bool) -> int:
    first = sessions[0]
    known = {one.id for one in first.tournaments}
    asked, online_since = False, -math.inf

    def opened() -> bool:
        nonlocal asked, online_since
        now = time.perf_counter()
        if not first.online:
            asked, online_since = False, now
        elif not asked and now - online_since >= ASK_AGAIN_S:  # Time to hear if it was stored.
            first.offer(prepared.content)
            first.send(Organise(prepared.plan, fast))
            asked = True
        return first.organised_since(known) is not None

    wait(sessions, opened, patience_s=None)
    return first.organised_since(known) or 0


class _Entrant:
    def __init__(self, session: Session, fast: bool) -> None:
        self.session, self._fast = session, fast
        self._player: BotPlayer | None = None
        self._by_pictures = PictureBot(session, fast)
        self._entered = False
        self._asked_at: dict[str, float] = {}

    def ask(self, request: Struct, now: float) -> None:
        """Call it until the request has taken effect, since a restart can lose one."""
        key = repr(request)
        if self.session.online and now - self._asked_at.get(key, -math.inf) >= ASK_AGAIN_S:
            self._asked_at[key] = now
            self.session.send(request)

    def attend(self, listing: Listing, now: float) -> None:
        session = self.session
        self._entered |= session.login.name in listing.entrants
        if not self._entered:
            self.ask(Enter(listing.id), now)
        room, seat = session.room, session.seat
        if not (room and room.state == "waiting" and seat is not None):
            self._asked_at.pop(repr(Ready()), None)
        elif not room.seats[seat].ready and session.progress is None:
            self.ask(Ready(), now)

    def play(self, now: float) -> None:
        if scene := self.session.pictures.scene:
            if self.session.room and not scene.outcome:
                self._by_pictures.act(scene, now)
        elif play := self.session.play:
            if not (self._player and self._player.play is play):
                self._player = BotPlayer(play, secrets.randbits(63), self._fast)
            play.advance(now)
            if not play.timeline.outcome():
                self._player.act(now)


def _harmless(refusal: Refusal) -> bool:
    """Heats open and close under a bot's hands, and the tournament goes on regardless."""
    if refusal.code == "rate":
        return True
    return refusal.request != "enter" and refusal.code != "unplayable"


def _play(sessions: Sequence[Session], number: int, fast: bool, organising: bool) -> Tournament:
    entrants = deque(_Entrant(session, fast) for session in sessions)
    first, names = entrants[0], {session.login.name for session in sessions}
    first.session.follow(number)
    cut_off = False

    def finished() -> bool:
        nonlocal cut_off
        now, session = time.perf_counter(), first.session
        cut_off |= not session.online
        if (news := session.news.get(number)) and news.listing.state == "finished":
            return True
        if session.called_off(number):
            raise Refused("the tournament has been called off")
        if listing := next((one for one in session.tournaments if one.id == number), None):
            for entrant in entrants:
                entrant.attend(listing, now)
            full = listing.state == "open" and names <= set(listing.entrants)
            # The server pauses a tournament that everyone has dropped out of.
            if organising and (full or (listing.paused and cut_off)):
                first.ask(GoOn(number), now)
            cut_off &= listing.paused or not session.online
        for _ in range(len(entrants)):
            entrants.rotate()
            entrants[0].play(time.perf_counter())
            if time.perf_counter() - now > PLAYING_S:
                break
        return False

    wait(sessions, finished, patience_s=None, harmless=_harmless)
    return first.session.news[number]
