"""One connection that takes pictures: what it is shown, and the seat that it plays."""

from msgspec import structs

from lobby.people import Connection
from lobby.pictures.flow import Flow
from lobby.pictures.inputs import Input, Requests, input_for
from lobby.pictures.live import LiveShow
from lobby.pictures.replay import ReplayShow
from lobby.pictures.screen import Screen, Speaker
from lobby.pictures.show import Angle, Show
from shared.errors import Refused
from shared.pacing.clock import SILENCE_S
from shared.simulation import OWNER
from shared.wire.framing import frame
from shared.wire.pictures import (
    Hold,
    InputRequest,
    Look,
    Press,
    Release,
    Scene,
    SetScene,
    Tap,
    Text,
    UseStick,
)


class Viewer:
    def __init__(self, connection: Connection, requests: Requests, now: float) -> None:
        assert connection.person
        self.connection, self.person = connection, connection.person
        self.flow = Flow(connection, now)
        self.replay: ReplayShow | None = None  # Shown in place of the room's match.
        self.replay_asked = ""
        self._requests, self._look = requests, Look()
        self._show: Show | None = None
        self._seat: int | None = None
        self._input: Input | None = None
        self._screens: dict[Angle, Screen] = {}
        self._speaker: Speaker | None = None
        self._stale = True  # `_scene` needs making again,
        self._made_from: Scene | None = None  # as it does when this is not the show's.
        self._scene: Scene | None = None
        self._untold = True

    @property
    def own_screens(self) -> list[Screen]:
        """Those that a player is steering by."""
        return list(self._screens.values()) if self._input and self._seat is not None else []

    def look(self, look: Look, now: float) -> None:
        self._look, self._stale = look, True
        if look.what == "none":
            self.take(Release(), now)

    def take(self, request: InputRequest, now: float) -> None:
        """Raises Refused. Input that a match's start or end has overtaken is dropped."""
        show = self._show
        if (
            not isinstance(show, LiveShow)
            or show.feed.ended
            or self.person not in show.room.members
        ):
            return
        self._sit(show)
        if self._seat is None and self.person is not show.room.members.owner and _acts(request):
            raise Refused("a spectator cannot play", "spectator")
        if self._input:
            self._stale |= isinstance(request, UseStick) or not show.timeline.on_clock
            self._input.take(request, now)

    def follow(self, show: Show | None, now: float) -> None:
        """Before the tick's drawing."""
        if show is not self._show:
            self.leave(now)
            self._show, self._stale = show, True
        if not show:
            return
        if isinstance(show, LiveShow):
            self._play(show, now)
        if show.scene and show.visible and (self._stale or show.scene is not self._made_from):
            self._aim(show, show.scene)

    def _sit(self, show: LiveShow) -> None:
        seat = show.room.seating.seat_of(self.person)
        if seat != self._seat or not self._input:
            self._stale |= seat != self._seat
            self._seat, self._input = seat, input_for(self._requests, self.person, show, seat)

    def _play(self, show: LiveShow, now: float) -> None:
        if show.feed.ended:  # The room has new seats, but this is still the old one's view.
            self._input = None
            return
        self._sit(show)
        heard_at = self.connection.heard_at
        if not self._input or self._look.what == "none" or now - heard_at >= SILENCE_S:
            return
        if self._seat is not None:
            show.match.heard(self._seat, heard_at)
        if show.visible:
            self._input.advance(now)
            self._stale |= self._input.changed

    def _lane(self, show: Show) -> int:
        """The one that is heard, and is seen if only one is."""
        seat, focus = self._seat, self._look.focus
        if not show.race:
            return 0
        racing = seat is not None and not (show.outcome or show.race.lanes[seat].outcome())
        if not racing and focus is not None and focus in show.lanes:
            return focus
        return show.leader if seat is None else seat

    def _aim(self, show: Show, common: Scene) -> None:
        look, lane = self._look, self._lane(show)
        lanes = tuple(show.lanes) if look.what == "all" else (lane,)
        if look.what == "none" or (look.what == "controller" and show.timeline.on_clock):
            lanes = ()
        owner = isinstance(show, LiveShow) and self.person is show.room.members.owner
        deciding = owner and OWNER in show.awaited
        angles = [show.angle(one, self._seat, deciding, self.person.id) for one in lanes]
        self._watch({angle: show.screen(angle) for angle in angles})
        self._listen(show.speaker(lane) if look.sound and look.what != "none" else None)
        own = self._input.described() if self._input else {}
        notice = "" if common.outcome else show.notice(lane)
        self._set(structs.replace(common, screens=lanes, seat=self._seat, notice=notice, **own))
        self._made_from, self._stale = common, False

    def _watch(self, screens: dict[Angle, Screen]) -> None:
        for angle in self._screens.keys() - screens.keys():
            self._screens[angle].remove(self.flow)
        for angle in screens.keys() - self._screens.keys():
            screens[angle].add(self.flow)
        self._screens = screens

    def _listen(self, speaker: Speaker | None) -> None:
        if speaker is not self._speaker:
            if self._speaker:
                self._speaker.remove(self.flow)
            if speaker:
                speaker.listeners[self.flow] = None
            self._speaker = speaker

    def _set(self, scene: Scene | None) -> None:
        if scene != self._scene:
            self._scene, self._untold = scene, True

    def leave(self, now: float) -> None:
        """Stop looking at the show. However slow the link, it first gets any result."""
        show = self._show
        if isinstance(show, LiveShow) and show.scene and show.outcome and self.connection.person:
            for screen in self._screens.values():
                screen.send({self.flow}, now)
            lanes = self._scene.screens if self._scene else ()
            self._set(structs.replace(show.scene, screens=lanes, seat=self._seat))
            self._tell()
        elif self.connection.person:
            self.take(Release(), now)
        self._watch({})
        self._listen(None)
        self._show = self._seat = self._input = self._made_from = None
        self._set(None)

    def deliver(self, now: float) -> None:
        """After the tick's drawing, so that a new scene does not come with an old picture."""
        if self._untold and self.flow.ready(now):
            self._tell()
        self.flow.end_tick(now)

    def _tell(self) -> None:
        if self._untold:
            self.flow.send(frame(SetScene(self._scene)))
            self._untold = False


def _acts(request: InputRequest) -> bool:
    return request.down if isinstance(request, Press | Hold) else isinstance(request, Tap | Text)
