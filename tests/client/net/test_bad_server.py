"""A client survives whatever a server sends."""

import random

import msgpack
import pytest

from client.net.channel import Channel, Opened, Received
from client.net.session import Session
from shared.errors import ZedcadeError
from shared.simulation import END
from shared.wire.requests import Command, Repair
from tests.world import ADDRESS, Nowhere

ODD = [
    None,
    True,
    -1,
    0,
    1,
    2,
    7,
    300,
    2**39,
    2**63,
    -(2**63),
    "",
    "over",
    "race",
    "end",
    b"",
    b"X" * 40,
]
ODD += [[], [0], [9], {}, 0.5]


def mutated(value, dice):
    """The same, with one thing changed somewhere inside."""
    if isinstance(value, list | dict) and value and dice.random() < 0.9:
        copy = value.copy()
        key = dice.choice(list(copy) if isinstance(copy, dict) else range(len(copy)))
        if dice.random() < 0.1:
            del copy[key]
        else:
            copy[key] = mutated(copy[key], dice)
        return copy
    alike = [odd for odd in ODD if type(odd) is type(value)]
    return dice.choice(alike if alike and dice.random() < 0.8 else ODD)


def listen_to(messages):
    """Whether the client was still following the match at the end."""
    links = []
    session = Session(
        Channel(ADDRESS, "A", "", lambda _, to: links.append(to) or Nowhere(), 0, b"s" * 32)
    )
    links[0](Opened("a" * 64))
    for number, message in enumerate(messages):
        now, body = number * 0.05, msgpack.packb(message)
        links[0](Received(len(body).to_bytes(4, "big") + body, now))
        session.poll(now)
        if play := session.play:
            try:
                play.advance(now)
            except ZedcadeError as error:
                session.abandon(error)
                continue
            assert len(play.names) == play.recipe.seats
            if number % 10 == 0:
                play.picture(play.seats[0] if play.seats else None)
                _ = play.outcome, play.awaited, play.seconds_left
    return session.play is not None and not session.play.repairs


@pytest.mark.parametrize(
    ("game", "mode"), [("percy", None), ("tally", "shared"), ("tally", "race")]
)
def test_mutated_messages_end_in_a_message_and_never_a_crash_or_hang(
    world, monkeypatch, game, mode
):
    monkeypatch.setattr("os.fsync", lambda handle: None)
    players = world.match(game, mode=mode)
    for client in players:
        client.pilot_on = True
    world.run(0.3 if game == "percy" else 1.2)
    players[0].ask(Repair())
    players[0].ask(Command(END, 0))
    honest, dice = players[0].wire.down.messages(), random.Random(0)
    assert listen_to(honest)
    followed = 0
    for _ in range(250):
        messages, at = honest.copy(), dice.randrange(len(honest))
        messages[at] = mutated(messages[at], dice)
        followed += listen_to(messages)
    assert 0 < followed < 250
