"""A rush at a real port, on a reactor that the test turns by hand."""

import socket
from contextlib import ExitStack

import pytest
from twisted.internet import protocol
from twisted.internet.selectreactor import SelectReactor

from lobby.net.arrivals import OPENING_READS, READS_PER_TURN
from lobby.net.ports import WAITING_MAX, listen
from shared import system


class Port(protocol.Factory):
    def __init__(self, stack):
        self._stack, self._reactor = stack, SelectReactor()
        self.accepted, self._heard = [], []
        self._address = listen(self._reactor, "127.0.0.1", 0, self)
        stack.callback(self._reactor.disconnectAll)

    def buildProtocol(self, addr):
        self.accepted.append(made := protocol.Protocol())
        made.dataReceived = self._heard.append
        return made

    def call(self):
        caller = self._stack.enter_context(socket.create_connection(self._address, 10))
        caller.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return caller

    def connect(self):
        before, caller = len(self.accepted), self.call()
        while len(self.accepted) == before:
            self.turn()
        return caller

    def sockets(self):
        return len(self._reactor.getReaders())

    def turn(self):
        self._reactor.iterate(0.001)
        heard, self._heard[:] = self._heard[:], []
        return heard

    def turns_until(self, reads):
        turns = []
        while sum(map(len, turns)) < reads:
            assert len(turns) < 5000, "a connection is never read"
            turns.append(self.turn())
        return turns


@pytest.fixture
def port():
    with ExitStack() as stack:
        yield Port(stack)


def rush(port, count):
    for number, caller in enumerate([port.connect() for _ in range(count)]):
        caller.sendall(bytes([number]))


def test_newcomers_are_all_heard_but_only_a_few_in_a_turn(port):
    rush(port, 12)
    turns = port.turns_until(12)
    assert sorted(data[0] for turn in turns for data in turn) == list(range(12))
    assert max(map(len, turns)) <= READS_PER_TURN


def test_a_player_does_not_wait_behind_a_rush(port):
    player = port.connect()
    for _ in range(OPENING_READS):
        player.sendall(b"hello")
        port.turns_until(1)
    rush(port, 60)
    port.turn()
    player.sendall(b"keys")
    heard = [data for turn in port.turns_until(61) for data in turn]
    assert heard.index(b"keys") < 30


@pytest.mark.parametrize("close", ["loseConnection", "abortConnection"])
def test_one_that_is_closed_while_it_waits_holds_nobody_up(port, close):
    rush(port, 12)
    port.turn()
    getattr(port.accepted[5].transport, close)()
    heard = {data[0] for turn in port.turns_until(11) for data in turn}
    assert heard == set(range(12)) - {5}


def test_nobody_is_accepted_while_many_wait_to_be_read(port):
    rush(port, 2 * WAITING_MAX)
    port.turns_until(1)
    port.call().sendall(b"late")
    port.turns_until(WAITING_MAX // 2)
    assert len(port.accepted) == 2 * WAITING_MAX
    assert any(b"late" in port.turn() for _ in range(5000))


@pytest.mark.parametrize("waiting", [False, True])
def test_no_socket_is_taken_on_beyond_what_select_can_watch(port, monkeypatch, waiting):
    monkeypatch.setattr(system, "SOCKETS_MAX", port.sockets() + 20)
    for caller in [port.connect() for _ in range(20)]:
        caller.sendall(b"hello" * waiting)
    port.turn()
    surplus = port.call()
    for _ in range(50):
        port.turn()
    assert surplus.recv(1) == b"" and len(port.accepted) == 20
