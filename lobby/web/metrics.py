"""The server's figures, for Prometheus. They hold counts and times, and nobody's name."""

from collections import Counter
from collections.abc import Iterator
from typing import get_args

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from lobby.service.server import LobbyServer
from lobby.web.png_stream import PngStreams
from shared.simulation import TICK_S
from shared.wire.records import RoomState

LATENESS_S = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1)


class Metrics(Collector):
    def __init__(self, server: LobbyServer, streams: PngStreams) -> None:
        self.ticked_at: float | None = None
        self._server, self._streams = server, streams
        self._registry = registry = CollectorRegistry()
        self._lateness = Histogram(
            "zedcade_tick_lateness_seconds",
            "By how much the time since the last tick exceeded 20 ms",
            buckets=LATENESS_S,
            registry=registry,
        )
        registry.register(self)
        ProcessCollector(registry=registry)

    def tick(self, now: float) -> None:
        if self.ticked_at is not None:
            self._lateness.observe(max(0.0, now - self.ticked_at - TICK_S))
        self.ticked_at = now

    def collect(self) -> Iterator[Metric]:
        server, streams = self._server, self._streams
        states = Counter(room.series.state for room in server.rooms())
        rooms = GaugeMetricFamily("zedcade_rooms", "Open rooms", labels=["state"])
        for state in get_args(RoomState):
            rooms.add_metric([state], states[state])
        yield rooms
        yield GaugeMetricFamily("zedcade_connections", "On the game port", server.connections)
        yield GaugeMetricFamily(
            "zedcade_web_viewers", "Readers of a room's stream", streams.viewers
        )
        yield GaugeMetricFamily("zedcade_fill", "At 1 it takes no more rooms", server.fill)
        yield GaugeMetricFamily(
            "zedcade_saving", "0 while nothing can be stored", not server.trouble
        )
        yield GaugeMetricFamily("zedcade_peers", "Other servers that it hears", server.peers.heard)
        yield CounterMetricFamily("zedcade_web_pictures", "PNGs encoded for them", streams.pictures)
        yield CounterMetricFamily(
            "zedcade_repairs", "Clients whose state differed from the server's", server.repairs
        )

    def text(self) -> bytes:
        return generate_latest(self._registry)
