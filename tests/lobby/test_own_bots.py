"""A player's bots have that player's identity, and a place of their own on the leaderboards."""

from shared.wire.records import Setup
from shared.wire.requests import Create, Join, Leave, Ready, Start
from shared.wire.tournaments import Enter, Organise

BOT = "Bot 0a1b2-1"


def start(world, setup, *clients):
    assert not clients[0].ask(Create(setup))
    for client in clients[1:]:
        assert not client.ask(Join(clients[0].room.id)) + client.ask(Ready())
    assert not clients[0].ask(Start(True))
    world.until(lambda: all(client.play for client in clients))


def war(world, winner, loser):
    start(world, Setup("bids", options={"length": 1}), winner, loser)
    world.bid([winner, loser], b"9", b"1")
    world.until(lambda: winner.room.state == "finished")
    world.run(0.1)
    return dict(world.leaders().get(("bids", ""), ()))


def test_bots_neither_rename_their_owner_nor_move_their_rating(world):
    ann, bob, cy = (world.connect(name) for name in ("Ann", "Bob", "Cy"))
    assert war(world, ann, bob) == {"Ann": 1016, "Bob": 984}
    bot = world.connect(BOT, secret="Ann")
    assert war(world, ann, bot) == {"Ann": 1016, "Bob": 984}
    assert war(world, cy, bot) == {"Ann": 1016, "Bob": 984, "Cy": 1016, BOT: 984}


def test_a_bots_score_is_not_its_owners(world):
    ann, bot = world.connect("Ann"), world.connect(BOT, secret="Ann")
    start(world, Setup("tally", "race", 2, {"length": 100}), ann, bot)
    bot.play.press(1, 1)
    world.run(1)
    ann.play.press(0, 1)
    world.until(lambda: ann.room.state == "finished")
    world.run(0.1)
    (board,) = world.server.boards()
    assert [(one.name, one.seat) for one in board.leaders] == [(BOT, 1), ("Ann", 0)]


def test_an_owner_does_not_stand_in_for_their_bot_in_a_tournament(world):
    ann, bot = world.connect("Ann"), world.connect(BOT, secret="Ann")
    assert not ann.ask(Organise())
    world.until(lambda: ann.news)
    assert not bot.ask(Enter(1))
    bot.close()
    world.run(0.5)
    assert not ann.ask(Enter(1))
    world.run(0.5)
    assert [(it.name, it.person) for it in ann.news[1].entrants] == [(BOT, None), ("Ann", ann.me)]


def test_a_bot_that_walks_out_of_a_war_that_is_then_adjourned_loses_its_own_rating(world):
    world.connect("Ann")
    bob, bot = world.connect("Bob"), world.connect(BOT, secret="Ann")
    start(world, Setup("bids", options={"length": 5}), bob, bot)
    world.bid([bob, bot], b"9", b"1")
    assert not bot.ask(Leave()) + bob.ask(Leave())
    assert dict(world.leaders()["bids", ""]) == {"Bob": 1016, BOT: 984}


def test_a_bot_in_its_owners_war_is_rated_apart(world):
    ann, bob, bot = world.connect("Ann"), world.connect("Bob"), world.connect(BOT, secret="Ann")
    start(world, Setup("bids", seats=3, options={"length": 1}), ann, bob, bot)
    world.bid([ann, bob, bot], b"9", b"5", b"1")
    world.until(lambda: ann.room.state == "finished")
    world.run(0.1)
    assert dict(world.leaders()["bids", ""]) == {"Ann": 1008, "Bob": 1000, BOT: 992}
