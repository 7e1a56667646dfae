"""A screen and a lane's sound, each encoded once for all who are in step."""

import math
from collections import deque
from collections.abc import Collection, Iterable
from typing import Protocol

from lobby.pictures.flow import Flow
from shared.picture import Tiles
from shared.sound import SILENCE, SOUND_TICKS_MAX, Samples
from shared.streams import BLANK, Deflater, Still, changes, sound_steps
from shared.wire.framing import frame
from shared.wire.pictures import Frame, Sound

REGROUP_S = 2.0  # Taking someone in costs the others what their stream has learnt.
REST_TICKS = 4  # Of silence that is sent, so that a tune keeps its time.

_SILENT = sound_steps(SILENCE)


class Copier(Protocol):
    """Takes whole pictures, to send in some other form."""

    def ready(self, now: float) -> bool: ...

    def copy(self, still: Still | Tiles, now: float) -> None: ...


class _Group:
    """Viewers who have had the same packets."""

    def __init__(self, flows: Iterable[Flow], still: Still | Tiles) -> None:
        self.flows, self.still, self.deflater = dict.fromkeys(flows), still, Deflater()


class Screen:
    def __init__(self, lane: int) -> None:
        self.still: Still | Tiles = BLANK
        self.moment: object = None  # What `still` is a picture of.
        self.copiers: dict[Copier, None] = {}
        self._lane = lane
        self._groups: list[_Group] = []
        self._regrouped_at = -math.inf

    def add(self, flow: Flow) -> None:
        if self._groups and self._groups[-1].still is BLANK:
            self._groups[-1].flows[flow] = None
        else:
            self._groups.append(_Group([flow], BLANK))

    def remove(self, flow: Flow) -> None:
        for group in self._groups:
            group.flows.pop(flow, None)
        self._groups = [group for group in self._groups if group.flows]

    @property
    def flows(self) -> list[Flow]:
        return [flow for group in self._groups for flow in group.flows]

    @property
    def watched(self) -> bool:
        return bool(self._groups or self.copiers)

    def send(self, ready: Collection[Flow], now: float) -> None:
        """The others miss this picture, and later get what has changed since their last."""
        for group in list(self._groups):
            if group.still is not self.still:
                self._bring_up(group, ready)
        if len(self._groups) > 1 and now - self._regrouped_at >= REGROUP_S:
            level = [group for group in self._groups if group.still is self.still]
            if len(level) > 1:
                self._regrouped_at = now
                self._groups = [group for group in self._groups if group not in level]
                self._groups.append(_Group((f for one in level for f in one.flows), self.still))

    def _bring_up(self, group: _Group, ready: Collection[Flow]) -> None:
        if behind := [flow for flow in group.flows if flow not in ready]:
            if len(behind) == len(group.flows):
                return
            self._groups.append(_Group(behind, group.still))
            group.flows = {flow: None for flow in group.flows if flow in ready}
        packet = group.deflater.pack(changes(group.still, self.still))
        group.still, message = self.still, frame(Frame(self._lane, packet))
        for flow in group.flows:
            flow.send(message)


class Speaker:
    """The sound of one lane, or of a whole match."""

    def __init__(self) -> None:
        self.listeners: dict[Flow, None] = {}
        self.waiting: deque[Samples] = deque(maxlen=SOUND_TICKS_MAX)
        self._hearers: set[Flow] = set()  # Of the last packet.
        self._deflater = Deflater()
        self._quiet_ticks = 0

    def send(self, now: float) -> None:
        hearers = {flow for flow in self.listeners if flow.ready(now)}
        for samples in self.waiting:
            steps = _SILENT if samples is SILENCE else sound_steps(samples)
            self._quiet_ticks = self._quiet_ticks + 1 if steps[1:] == _SILENT[1:] else 0
            if self._quiet_ticks > REST_TICKS or not hearers:
                continue
            if not hearers <= self._hearers:
                self._deflater = Deflater()
            self._hearers, packet = hearers, self._deflater.pack(steps)
            message = frame(Sound(packet))
            for flow in hearers:
                flow.send(message)
        self.waiting.clear()

    def remove(self, flow: Flow) -> None:
        """It may hear another speaker next, and so lose this one's stream."""
        del self.listeners[flow]
        self._hearers = self._hearers - {flow}
