"""The benchmarks count and reckon rightly, on programs like games. No time is asserted."""

import re
import sys
import time
from itertools import count
from types import SimpleNamespace

import psutil
import pytest

from shared.machines.vz200 import processor
from shared.simulation import View
from shared.timeline import Timeline
from tests.bench import figures, load, programs, roads
from tests.bench.__main__ import BENCHMARKS, main
from tests.bench.figures import Figure, in_turn, percentile
from tests.shared.machines.vz200.rig import needs_z80


@pytest.fixture
def stopwatch(monkeypatch):
    """Whatever is timed in this process takes one second."""
    monkeypatch.setattr(figures, "time", SimpleNamespace(process_time=count().__next__))


def measured(name, folder, scale=0.01):
    return list(BENCHMARKS[name](folder, scale))


@pytest.mark.parametrize(
    ("name", "ratio_max"),
    [
        ("spectrum", 1.3),
        ("digger", 0.5),
        pytest.param("vz", 1.5, marks=needs_z80),
        pytest.param("spacer", 0.3, marks=needs_z80),
    ],
)
def test_a_tick_and_a_bare_frame_are_each_a_fiftieth_of_what_is_timed(
    name, ratio_max, stopwatch, tmp_path
):
    (tick,) = measured(name, tmp_path)
    assert (tick.value, tick.baseline) == pytest.approx((20_000, 20_000))
    assert (tick.unit, tick.ratio_max, tick.met) == ("µs", ratio_max, ratio_max > 1)


def test_polling_is_timed_beside_the_same_program(stopwatch, tmp_path):
    assert [tick.ratio_max for tick in measured("polling", tmp_path)] == [1.5, 1.5, 4]


def test_frames_of_a_second_miss_their_share_of_a_tick_in_every_game(stopwatch, tmp_path):
    frames, games = measured("frames", tmp_path), 4 if processor.installed() else 3
    assert [frame.ratio_max for frame in frames] == [0.25] * (1 + games) + [0.5] * games
    assert {(frame.value, frame.baseline, frame.met) for frame in frames} == {(1000, 20, False)}


def test_both_joins_are_timed_in_milliseconds(stopwatch, tmp_path):
    (join,) = measured("join", tmp_path, 0.0005)
    assert (join.value, join.baseline, join.unit, join.ratio_max) == (1000, 1000, "ms", 2)


def test_a_key_shows_in_the_next_frame_online_as_offline(tmp_path):
    (wait,) = measured("keys", tmp_path, 0.1)
    assert (wait.value, wait.baseline, wait.met) == (1, 1, True)


@pytest.mark.parametrize("loss", [0, 0.04])
def test_a_long_road_neither_delays_a_players_keys_nor_shakes_their_picture(world, loss):
    trip = roads.travel(world, 0.15, 0.03, loss, seconds=8)
    assert len(trip.key_ms) > 20 and max(trip.key_ms) <= 30
    assert trip.pace[:2] == (0, 0) and trip.pace.ticks in range(397, 403)
    assert (max(trip.jumps) > 15) == bool(loss)
    assert loss or (trip.watched[:2] == (0, 0) and trip.pace.slips < 6)


def test_ticks_that_are_held_doubled_or_slip_are_counted():
    assert roads.Pace.of([0, 1, 1, 2, 2, 2, 2, 4, 4, 5, 6, 6, 6, 7]) == (1, 1, 2, 7)


def test_players_and_spectators_are_sent_something(tmp_path):
    player, spectator = measured("traffic", tmp_path, 0.05)
    assert (player.value_max, spectator.value_max) == (1000, 400)
    assert player.value > 0 and spectator.value > 0


def test_four_matches_have_ten_connections_each(tmp_path, monkeypatch):
    def a_tenth_stolen():
        return SimpleNamespace(steal=time.perf_counter() * psutil.cpu_count() / 10)

    monkeypatch.setattr(psutil, "cpu_times", a_tenth_stolen)
    core, _, refused, lateness, sent, memory, stolen = measured("load-4", tmp_path)
    assert sent.unit == "ms" and sent.value > 0
    assert (core.what, core.note) == ("4 matches: share of a core", "40 connections")
    assert (refused.value, lateness.value_max, memory.value_max) == (0, 10, 250)
    assert 10 < memory.value < 250
    assert stolen.value == pytest.approx(10, rel=0.05)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux's cores are assigned")
def test_apart_neither_server_shares_a_core_with_its_crowd(tmp_path, monkeypatch):
    me, shared = psutil.Process(), []
    if len(cores := me.cpu_affinity()) < 2:
        pytest.skip("there is only one core")

    def note_cores(server, crowd, seconds):
        shared.append({*psutil.Process(server._process.pid).cpu_affinity()} & {*me.cpu_affinity()})
        return 1

    monkeypatch.setattr(load, "share_of_core", note_cores)
    assert list(load.load(2, tmp_path, 0.01, apart=True))
    assert shared == [set(), set()] and me.cpu_affinity() == cores


def test_the_store_is_timed_with_few_and_with_many(stopwatch, tmp_path):
    found = measured("stored", tmp_path, 0.002)
    assert [(one.value, one.baseline, one.ratio_max) for one in found] == [(1000, 1000, 2)] * 3


def test_a_lobby_of_two_hundred_is_its_own_baseline(tmp_path):
    (traffic,) = measured("lobby", tmp_path, 0.02)
    assert traffic.value == pytest.approx(traffic.baseline, rel=0.05) and traffic.value > 1000


def test_browsers_are_sent_pictures_and_sound_in_fewer_bytes_than_pngs(tmp_path):
    figures = measured("browser-bytes", tmp_path, 0.04)
    assert len(figures) == 3 and all(0 < it.value < it.baseline for it in figures)
    assert all(int(count) for it in figures for count in re.findall(r"\d+", it.note))


def test_memory_is_in_megabytes_and_matches_end_meanwhile(tmp_path):
    (memory,) = measured("memory", tmp_path, 0.0005)
    assert 10 < memory.value < 250 and 10 < memory.baseline < 250
    assert int(memory.note.removesuffix(" matches")) > 0


@pytest.mark.parametrize("game", ["spectrum", pytest.param("vz200", marks=needs_z80)])
def test_a_program_draws_sounds_and_heeds_its_keys(game):
    def played(bits):
        timeline, pictures, heard = Timeline(programs.recipe(game)), [], 0
        timeline.inputs[0] = bits
        for _ in range(10):
            timeline.step(shown=True)
            pictures.append(timeline.simulation.picture(View()).pixels.tobytes())
            heard += timeline.simulation.sound().std() > 0
        assert len(set(pictures)) == 10 and heard >= 9
        timeline.close()
        return pictures

    assert played(0) != played(1)


def test_a_target_is_a_ratio_or_a_limit():
    assert Figure("", "", 13, 10, 1.3).cells()[3:6] == ("1.30x", "1.3x", "met")
    assert Figure("", "", 14, 10, 1.3).cells()[5] == "MISSED"
    assert Figure("", "B", 900, 100, value_max=1000).cells()[3:6] == ("9.00x", "1,000 B", "met")
    assert not Figure("", "", 21, value_max=20).met


@pytest.mark.parametrize(("value", "verdict"), [(20, "met"), (21, "MISSED")])
def test_one_miss_fails_the_command(value, verdict, monkeypatch, capsys):
    found = [Figure("Free", "ms", 99), Figure("Bound", "ms", value, value_max=20)]
    monkeypatch.setitem(BENCHMARKS, "keys", lambda folder, scale: found)
    monkeypatch.setattr("sys.argv", ["bench", "keys"])
    assert main() == (verdict == "MISSED")
    row = capsys.readouterr().out.splitlines()[-1].replace(" ", "")
    assert row == f"|Bound|{value}ms|||20ms|{verdict}||"


def test_means_and_percentiles():
    assert in_turn(2, iter([1, 3]).__next__, iter([10, 30]).__next__) == [2, 20]
    assert percentile(range(999, -1, -1), 99) == 990
