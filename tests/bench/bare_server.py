"""The baseline for a loaded server: the same steps and the same messages, and nothing else.

It plays a script at 50 Hz on Twisted, over the real server's TLS, and only counts what it is sent.
"""

import gc
import sys
from collections import deque
from functools import partial
from itertools import islice
from pathlib import Path

from msgspec import Struct

from shared.codec import unpack
from shared.simulation import TICK_S
from shared.timeline import Entry, Timeline
from shared.wire.replies import Sync
from tests.bench import bare, programs


class Script(Struct):
    """Moments are ticks of the script. Steps before moment 0 are taken in advance."""

    ticks: int
    matches: list[tuple[Sync, list[tuple[int, Entry]]]]  # With the moment of every step.
    messages: list[tuple[int, int, bytes]]  # Moment, connection and data.
    answers: list[list[tuple[int, bytes]]]  # For each connection, due after so many bytes from it.


def _steps(sync, entries):
    """Each step's moment, and a call of the simulation alone."""
    if sync.recipe.game == "spectrum":
        frame = bare.skoolkit_frame(programs.SPECTRUM_GAME)
        yield from ((moment, frame) for moment, _ in entries)
        return
    timeline = Timeline(sync.recipe)
    timeline.restore(sync.checkpoint)
    inputs = timeline.inputs
    for moment, entry in entries:
        inputs = inputs.copy() if timeline.on_clock else timeline.inputs.copy()
        for seat, value in entry.inputs:
            inputs[seat] = value
        yield moment, partial(timeline.simulation.step, inputs, entry.events)


def main(path):
    from twisted.internet import protocol, reactor, task

    from lobby.net.certificate import load_certificate
    from lobby.net.sender import Sender
    from shared.wire.tls import Tls
    from tests.bench.servers import answer

    script = unpack(path.read_bytes(), Script, "the script")
    connections, work = [], [[] for _ in range(script.ticks)]
    for match in script.matches:
        for moment, step in _steps(*match):
            if moment < 0:
                step()
            elif moment < script.ticks:
                work[moment].append(step)

    class Connection(protocol.Protocol):
        def connectionMade(self):
            self.transport.setTcpNoDelay(True)
            self.tls, self.sender = Tls(context), Sender(self.transport)
            self.received, self.answers = 0, deque(script.answers[len(connections)])
            connections.append(self)

        def dataReceived(self, data):
            if said := self.tls.receive(data):
                self.received += len(said)
                while self.answers and self.answers[0][0] <= self.received:
                    self.write(self.answers.popleft()[1])
            elif sealed := self.tls.outgoing():  # The handshake.
                self.sender.send(sealed)

        def write(self, data):
            self.tls.send(data)
            self.sender.send(self.tls.outgoing())

    def tick(count):
        for moment in islice(moments, count):
            for action in moment:
                action()

    def play():
        task.LoopingCall.withCount(tick).start(TICK_S)

    def prepare():
        for moment, connection, data in script.messages:
            work[moment].append(partial(connections[connection].write, data))

    moments = iter(work)
    context, _ = load_certificate(path.parent)
    port = reactor.listenTCP(0, protocol.Factory.forProtocol(Connection), 512, "127.0.0.1")
    print(f"listening on 127.0.0.1:{port.getHost().port}", flush=True)
    answer(reactor, prepare=prepare, play=play)
    gc.freeze()  # The script is no part of the work.
    reactor.run()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
