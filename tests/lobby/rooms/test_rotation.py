"""Queues, rooms that rotate, and the owner moving people."""

from collections import Counter

from shared.standings import final_standings
from shared.wire.records import Setup
from shared.wire.requests import (
    Configure,
    Join,
    Leave,
    Queue,
    Ready,
    Reseat,
    SetBot,
    Settings,
    Stand,
    Start,
)


def crowd(world, count, seats, rotation, game="bids", **options):
    players = world.room(game, seats, **options or {"length": 1})
    players += [world.connect(f"P{n}") for n in range(seats, count)]
    assert not players[0].ask(Settings(rotation=rotation))
    for watcher in players[seats:]:
        watcher.ask(Join(players[0].room.id))
    for player in players[1:seats]:
        player.ask(Ready())
    assert not players[0].ask(Start(True))
    return players


def play(world, players, matches, act, seconds=200):
    """Who sat in each match. Everyone does no more than get ready, and play."""
    lineups = {}

    def step():
        for number, player in enumerate(players):
            room, seat = player.room, player.seat
            if seat is not None and room.state == "playing" and player.play:
                lineups[player.play.match] = sorted(int(one.name[1:]) for one in room.seats)
                act(player, number)
            elif seat is not None and room.starting and not room.seats[seat].ready:
                player.send(Ready())
        return len(lineups) >= matches

    world.until(step, seconds)
    return list(lineups.values())


def bid(player, number):
    if player.play.awaited and not player.play.draft(player.seat).sealed:
        player.play.order(player.seat, b"%d" % number, sealed=True)


def test_the_winner_stays_on_and_the_losers_queue(world):
    lineups = play(world, crowd(world, 4, 2, "winner stays"), 5, bid)
    assert lineups == [[0, 1], [1, 2], [2, 3], [0, 3], [1, 3]]


def test_with_few_waiting_only_the_last_gives_way(world):
    assert play(world, crowd(world, 4, 3, "winner stays"), 3, bid) == [
        [0, 1, 2],
        [1, 2, 3],
        [0, 2, 3],
    ]


def test_ten_take_equal_turns_at_percy_with_nobody_at_the_owners_controls(world):
    players = crowd(world, 10, 4, "in turn", "percy", tanks=1, armour=1, battles=1, deadline=0)

    def act(player, number):
        player.pilot_on = not player.owner or player.play.awaited == (player.seat,)

    lineups = play(world, players, 5, act, seconds=900)
    assert Counter(one for lineup in lineups for one in lineup) == dict.fromkeys(range(10), 2)


def test_one_who_is_not_ready_holds_nobody_up_and_an_empty_room_does_not_play_on(world):
    players = crowd(world, 2, 2, "in turn")
    world.bid(players, b"1", b"2")
    world.until(lambda: players[0].room.starting)
    players[1].ask(Ready())
    world.until(lambda: players[0].room.state == "playing", seconds=21)
    world.run(0.1), world.bid(players, b"1", b"2")
    world.run(40)
    assert players[0].room.state == "finished"


def test_a_queue_fills_free_seats_in_order_and_outlasts_a_restart(world):
    players = world.room("bids", 2)
    first, second, third = (world.watch(players[0], name) for name in ("First", "Second", "Third"))
    for watcher in first, second, third:
        assert not watcher.ask(Queue())
    assert "have a seat" in players[1].ask(Queue())
    first.ask(Leave())
    world.restart()
    world.until(lambda: all(one.online for one in (*players, second, third)))
    players[1].ask(Stand())
    assert second.seat == 1 and third.room.queue == (third.me,)


def test_the_owner_seats_and_stands_down_between_matches(world):
    owner, player = world.room("bids", 2)
    watcher = world.watch(owner)
    assert "owner" in player.ask(Reseat(watcher.me, 0))
    assert not owner.ask(Reseat(watcher.me, 1)) and (watcher.seat, player.seat) == (1, None)
    assert not owner.ask(Reseat(watcher.me)) and watcher.seat is None
    owner.ask(SetBot(1)), owner.ask(Start())
    assert "during a match" in owner.ask(Reseat(player.me, 1))


def test_a_new_game_has_a_seat_for_everyone_and_sixteen_race(world):
    players = world.room("bids", 2)
    players += [world.watch(players[0], f"P{n}") for n in range(2, 17)]
    for watcher in players[2:]:
        watcher.ask(Queue())
    players[0].ask(Configure(Setup("spacer", "race")))
    assert [one.seat for one in players] == [*range(16), None]
    assert len({place.colour for place in players[0].room.seats}) == 16


def test_a_race_shows_the_times_that_break_its_ties(world):
    players = world.match("tally", mode="race", length=101)
    world.until(lambda: players[0].room.state == "finished")
    assert [one.score.note for one in final_standings(players[0].room.outcome)] == ["0:02.02"] * 2
