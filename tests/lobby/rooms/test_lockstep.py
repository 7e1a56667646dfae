"""Matches on the clock, through the whole server and real clients."""

import random
from itertools import groupby, pairwise

import pytest

from shared.pacing.clock import ClockMatch
from shared.pacing.follower import Follower
from shared.replay import Replay
from shared.simulation import END
from shared.timeline import Timeline
from shared.wire.records import Setup
from shared.wire.requests import Command, Configure, Keys, Leave, Pause, SetBot, Sit, Stand, Start
from tests.toys import TALLY, Tally


def with_pilots(clients):
    for client in clients:
        client.pilot_on = True
    return clients


def ticks_in(world, client, seconds):
    before = world.running(client).timeline.tick
    world.run(seconds)
    return world.running(client).timeline.tick - before


def test_a_countdown_comes_before_play_and_after_a_pause(world):
    owner, guest = world.match("tally", fast=False)
    for _ in range(2):
        assert guest.play.status.phase == "countdown" and 2.5 < guest.play.seconds_left <= 3
        assert ticks_in(world, owner, 2.5) == 0
        world.run(0.5)
        assert ticks_in(world, owner, 2) == 100
        owner.ask(Pause())
        assert guest.play.status.phase == "paused" and ticks_in(world, owner, 5) == 0
        owner.ask(Pause(False))


@pytest.mark.parametrize("mode", ["shared", "race"])
@pytest.mark.parametrize("round_trip_s", [0, 0.06, 0.15])
def test_a_key_reaches_the_next_frame_and_the_server_agrees_on_its_tick(world, mode, round_trip_s):
    me, other = world.match("tally", mode=mode, network={"delay_s": round_trip_s / 2})
    other.pilot_on = True
    world.run(3)
    for bits in 1, 0, 1, 0:
        play, shown = me.play, me.play.tick
        play.press(0, bits)
        world.step()
        assert play.tick == shown + 1 and play.simulation.seen[-1][0] == bits
        world.run(0.5)
        server = world.running(me).timeline.simulation
        seen = (server.lanes[0] if mode == "race" else server).seen
        assert [inputs[0] for inputs in seen[shown - 1 : shown + 1]] == [1 - bits, bits]
    assert world.agree([me, other])


def test_rollbacks_neither_repeat_nor_skip_a_sound(world):
    players = with_pilots(world.match("tally", 3, network={"delay_s": 0.05, "jitter_s": 0.03}))
    world.run(2)
    players[0].sounds.clear()
    world.run(10)
    heard = [int(sound[0]) for sound in players[0].sounds]
    assert players[0].play.predictor.rollbacks > 30
    assert len(heard) > 490 and all(b == a + 1 for a, b in pairwise(heard))


def test_a_racer_is_not_rolled_back_by_the_others(world):
    players = with_pilots(world.match("tally", 4, mode="race", network={"delay_s": 0.05}))
    world.run(3)
    before = players[0].play.predictor.rollbacks
    world.run(5)
    assert players[0].play.predictor.rollbacks == before


def test_taps_within_one_tick_each_last_a_tick_in_order(world):
    (me,) = world.match("tally", 1)
    for bits in 1, 0, 2, 3, 0:
        me.play.press(0, bits)
    world.run(1)
    seen = world.running(me).timeline.simulation.seen
    assert [keys[0] for keys, _ in groupby(seen)] == [0, 1, 0, 2, 3, 0]


def test_late_keys_act_next_and_keys_from_the_far_future_are_refused(world):
    (me,) = world.match("tally", 1)
    world.run(1)
    match = world.running(me)
    me.send(Keys(3, 2))
    world.step()
    assert match.timeline.inputs == [2]
    me.send(Keys(match.timeline.tick + 1000, 1))
    world.run(0.1)
    assert any("too far ahead" in str(message) for message in me.wire.down.messages())


def test_a_flipped_bit_is_found_within_a_second_repaired_and_reported(world, caplog):
    players = with_pilots(world.match("tally"))
    world.run(1.1)
    play = players[1].play
    play.timeline.simulation.mix ^= 1
    world.run(1.1)
    assert (play.repairs, world.server.repairs) == (1, 1)
    assert "'P1' differs from the server" in caplog.text
    assert world.agree(players, repairs=1)

    report = Replay.read(play.report)
    follower = Follower(report.timeline())
    follower.receive(report.records[1])
    while follower.behind:
        follower.step()
    assert follower.differs_at is None  # From the last good state, the log gives the server's.
    right = follower.timeline.digest()
    follower.restore(report.checkpoints[-1])
    assert follower.timeline.tick == report.records[1].upto and follower.timeline.digest() != right


def test_a_player_two_seconds_behind_slows_nobody_and_is_seen_to_lag(world):
    players = with_pilots(world.match("tally", 3))
    players[2].wire.delay_s = 1.0
    world.run(6)
    shown = players[0].play.tick
    assert ticks_in(world, players[0], 4) == 200
    assert players[0].play.tick - shown == pytest.approx(200, abs=1)
    status = players[0].play.status
    assert status.presence == ("here", "here", "lagging")
    assert status.pings_ms[2] == pytest.approx(2000, abs=50) and status.pings_ms[0] < 50


def test_a_silent_players_keys_are_released_and_the_rest_finish_alike(world):
    players = world.match("tally", 4, length=500)
    silent = players.pop()
    with_pilots(players)
    silent.play.press(3, 1)
    world.run(0.5)
    silent.frozen = True
    world.run(0.6)
    assert world.running(players[0]).timeline.inputs[3] == 1
    world.run(0.6)
    assert world.running(players[0]).timeline.inputs[3] == 0
    assert players[0].play.status.presence[3] == "away"
    world.until(lambda: all(client.play.outcome for client in players))
    assert len({client.play.timeline.digest() for client in players}) == 1


def test_a_spectator_that_stops_reading_is_dropped(world):
    players = with_pilots(world.match("tally"))
    wire = world.watch(players[0]).wire
    world.clients.pop()
    wire.down.stalled = True
    for _ in range(22):
        wire.send("p", None, 0, 0)
        assert ticks_in(world, players[0], 1) == 50
    assert wire.down.messages()[-1][:2] == ["goodbye", "slow"]


def test_joining_an_hour_old_match_takes_no_catching_up(world):
    players = world.match("tally")
    timeline = world.running(players[0]).timeline
    timeline.tick = timeline.simulation.steps = 3600 * 50
    watcher = world.watch(players[0])
    world.run(1)
    assert timeline.tick - watcher.play.tick < 25
    assert len(watcher.play.timeline.simulation.seen) < 60


def test_a_spectator_gets_three_batches_a_second_and_sees_every_tick_evenly(world):
    players = with_pilots(world.match("tally", 4))
    watcher = world.watch(players[0])
    world.run(3)
    watcher.wire.down.carried.clear()
    shown = []
    for _ in range(500):
        world.step()
        shown.append(watcher.play.tick)
    assert sum(message[0] == "l" for message in watcher.wire.down.messages()) in (31, 32)
    assert {b - a for a, b in pairwise(shown)} == {1}


def test_a_spectator_takes_a_free_or_bot_seat_and_hands_it_over(world):
    (owner,) = world.room("tally", 1)
    owner.ask(Configure(Setup("tally", seats=3)))
    owner.ask(SetBot(1))
    owner.ask(Start(fast=True))
    first, second, third = (world.watch(owner, name) for name in "ABC")
    assert owner.play.status.presence == ("here", "bot", "free")
    assert not first.ask(Sit(1)) and not second.ask(Sit(2))
    assert not second.ask(Stand(heir=third.me))
    assert (first.play.seats, second.play.seats, third.play.seats) == ((1,), (), (2,))
    third.play.press(2, 1)
    world.run(1)
    assert owner.totals[2] > 40 and owner.play.names == ("P0", "A", "C")
    assert world.agree([owner, first, second, third])


def test_an_away_racers_lane_pauses_and_one_who_left_is_not_waited_for(world):
    stayer, away, leaver = world.match("tally", 3, mode="race", length=200)
    lanes = world.running(stayer).timeline.simulation.lanes
    leaver.ask(Leave())
    away.frozen = True
    world.run(6)
    assert lanes[0].steps == 200 and lanes[1].steps < 80 and stayer.room.state == "playing"
    away.frozen = False
    world.until(lambda: stayer.play.outcome and away.play.outcome)
    assert stayer.play.outcome.places == (1, 1, 3)


def test_the_owners_commands_reach_everyone_even_while_paused(world):
    players = world.match("tally")
    assert "no command" in players[0].ask(Command("explode"))
    assert "no seat" in players[0].ask(Command(END, 2))
    assert not players[0].ask(Command("reset")) and world.agree(players)
    assert players[1].chat[-1].text == 'P0 chose "Reset"'
    players[0].ask(Pause())
    players[0].ask(Command(END, 1))
    assert players[1].play.outcome.winners == (1,)


def make_costly(world, simulation, seconds):
    def slow_step(*arguments):
        world.work_s += seconds
        Tally.step(simulation, *arguments)

    simulation.step = slow_step


def test_costly_races_together_never_take_much_over_a_tick(world):
    races = [with_pilots(world.match("tally", 4, mode="race")) for _ in range(3)]
    for players in races:
        for lane in world.running(players[0]).timeline.simulation.lanes:
            make_costly(world, lane, 0.01)
    world.run(0.5)
    late = world.watch(races[0][0])
    for _ in range(200):
        before = world.work_s
        world.step()
        assert world.work_s - before < 0.025
    assert all(ticks_in(world, players[0], 2) > 5 for players in races)
    assert world.agree([*races[0], late]) and not late.play.repairs


@pytest.mark.parametrize("lanes", [2, 3, 8])
def test_a_cheap_race_that_turns_costly_is_held_back_at_once_and_recovers(world, lanes):
    players = with_pilots(world.match("tally", lanes, mode="race"))
    race = world.running(players[0]).timeline.simulation
    assert ticks_in(world, players[0], 1) == 50
    for lane in race.lanes:
        make_costly(world, lane, 0.01)
    for _ in range(100):
        before = world.work_s
        world.step()
        assert world.work_s - before < 0.025
    assert ticks_in(world, players[0], 2) <= 100 / lanes + 1  # Half a core.
    for lane in race.lanes:
        make_costly(world, lane, 0)
    world.run(1)
    assert ticks_in(world, players[0], 2) == 100 and world.agree(players)


def test_the_cheapest_heavy_room_keeps_time_and_others_can_still_start(world):
    rooms = [world.match("tally", 1)[0] for _ in range(3)]
    for owner, cost_s in zip(rooms, (0.0065, 0.0065, 0.003), strict=True):
        make_costly(world, world.running(owner).timeline.simulation, cost_s)
    world.run(10)
    assert ticks_in(world, rooms[2], 4) == pytest.approx(200, abs=2)
    assert min(ticks_in(world, owner, 2) for owner in rooms) > 50
    assert world.match("bids")[0].room.state == "playing"


def test_a_costly_room_runs_slower_and_says_so_while_others_keep_time(world):
    costly, cheap = world.match("tally"), world.match("tally")
    make_costly(world, world.running(costly[0]).timeline.simulation, 0.04)
    assert ticks_in(world, cheap[0], 4) == 200
    assert ticks_in(world, costly[0], 4) == pytest.approx(50, abs=3)
    assert costly[1].play.status.slow and not cheap[1].play.status.slow
    assert world.agree(costly)


def test_a_computer_too_slow_to_run_ahead_adds_input_delay(world):
    (me,) = world.match("tally", 1, network={"delay_s": 0.075})
    world.run(2)
    assert me.play.input_delay == 0
    predictor = me.play.predictor
    predictor._stopwatch = lambda: len(predictor.simulation.seen) * 0.003
    world.run(3)
    assert 4 < me.play.input_delay < 10
    me.play.press(0, 1)
    world.run(1)
    assert me.totals[0] > 30 and world.agree([me])


def test_a_window_that_hung_asks_for_a_checkpoint_instead_of_catching_up(world):
    players = world.match("tally")
    players[1].frozen = True
    world.run(7)
    players[1].frozen = False
    world.run(0.2)
    assert len(players[1].play.timeline.simulation.seen) < 200
    assert world.agree(players) and players[1].play.repairs == 0


def test_a_match_that_began_on_a_late_tick_settles_to_one_step_a_tick(toys):
    match = ClockMatch(Timeline(TALLY.recipe()), lambda: 0, True, 0.0)
    match.advance(0.0105)
    ticks, dice = [], random.Random(1)
    for number in range(1, 200):
        match.advance(number / 50 + dice.uniform(0, 0.002))
        ticks.append(match.timeline.tick)
    assert {after - before for before, after in pairwise(ticks[100:])} == {1}
    assert ticks[-1] in (198, 199)


def test_with_no_keys_every_fiftieth_step_and_the_last_have_a_digest(toys):
    match = ClockMatch(Timeline(TALLY.recipe(options={"length": 123})), lambda: 0, True, 0.0)
    log = []
    for number in range(200):
        match.heard(0, number / 50)
        log += match.advance(number / 50)
    assert [entry.tick for entry in log if entry.digest] == [50, 100, 123]
    assert (match.phase, match.timeline.tick) == ("over", 123)


def test_a_few_slow_seconds_are_not_taken_for_the_round_trip_but_a_slower_road_is(world):
    me, _ = world.match("tally", network={"delay_s": 0.05})
    world.run(8)
    me.wire.delay_s = 0.25
    world.run(3.8)
    assert me.play.round_trip_s == pytest.approx(0.1, abs=0.045)
    world.run(3)
    assert me.play.round_trip_s == pytest.approx(0.5, abs=0.045)


def test_a_spectator_pings_half_as_often_as_a_player_or_someone_who_hears_nothing(world):
    player, _ = world.match("tally", length=5000)
    clients = player, world.watch(player), world.connect("Idle")
    world.run(1)

    def pongs():
        return [sum(said[0] == "P" for said in one.wire.down.messages()) for one in clients]

    before = pongs()
    world.run(20)
    counts = [after - earlier for earlier, after in zip(before, pongs(), strict=True)]
    assert counts == pytest.approx([20, 10, 20], abs=1)
