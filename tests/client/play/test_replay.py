"""Playing a replay back."""

import itertools
import random
from dataclasses import replace

import pytest
from msgspec import structs

from client.play.replay import ReplayPlay
from shared import catalogue
from shared import playback as module
from shared.errors import BadData, Refused
from shared.playback import REST_FRAMES
from shared.replay import Ending, Replay, Saved
from shared.simulation import Outcome, Score
from shared.timeline import Entry, Log
from tests.toys import BIDS, TALLY, Tally


def opened(replay):
    return ReplayPlay(replay, 0.0, stopwatch=lambda: 0.0)


def run(play, seconds):
    start = play._now
    frames = range(1, round(seconds * 100) + 1)
    return [sound for frame in frames for sound in play.advance(start + frame / 100)]


@pytest.mark.parametrize(("speed", "ticks", "heard"), [(1, 100, 100), (0.5, 50, 0), (8, 800, 100)])
def test_it_keeps_time_and_its_sound_keeps_up(make_replay, speed, ticks, heard):
    replay, states = make_replay(TALLY, 1000, 400)
    play = opened(replay)
    play.speed = speed
    assert len(run(play, 2)) == heard
    assert play.timeline.state() == states[ticks]


def test_pause_holds_it_and_the_end_gives_the_outcome(make_replay):
    play = opened(make_replay(TALLY, 90, 400)[0])
    run(play, 1)
    play.pause(True)
    assert not run(play, 5) and (play.tick, play.status.phase, play.outcome) == (50, "paused", None)
    play.pause(False)
    run(play, 5)
    assert (play.tick, play.status.phase, play.names) == (90, "over", ("Ann", "Bob"))
    assert play.outcome == Outcome((0,), (Score(30), Score(0)), "most points")


@pytest.mark.parametrize(
    ("game", "steps", "mode"), [(TALLY, 1500, "shared"), (TALLY, 700, "race"), (BIDS, 40, "shared")]
)
def test_seeking_anywhere_gives_the_state_that_was_played(
    make_replay, monkeypatch, game, steps, mode
):
    monkeypatch.setattr(module, "MARKS_MAX", 4)
    replay, states = make_replay(game, steps, steps // 3, mode=mode)
    play, dice = opened(replay), random.Random(1)
    for tick in [*(dice.randint(0, steps) for _ in range(60)), -5, steps + 5, 0]:
        play.seek(tick)
        assert play.timeline.state() == states[min(max(tick, 0), steps)]
    assert len(play._marks) <= 4 and not play.caveat


def test_a_seek_starts_from_the_nearest_checkpoint(make_replay):
    play = opened(make_replay(TALLY, 3000, 1000)[0])
    stepped = play.simulation.seen
    play.seek(2600)
    assert len(stepped) == 600
    play.seek(2510)  # Playing has left a checkpoint at 2500.
    assert len(stepped) == 610


def test_a_long_seek_is_spread_over_frames(make_replay):
    replay, states = make_replay(TALLY, 900, 1000)
    play = ReplayPlay(replay, 0.0, stopwatch=(n / 1000 for n in itertools.count()).__next__)
    play.pause(True)
    play.seek(800)
    assert play.tick < 20 and play.position == 800
    run(play, 1)
    assert play.goal is None and play.timeline.state() == states[800]


def test_each_turn_is_animated_in_full_before_the_next(make_replay):
    play = opened(make_replay(BIDS, 3, 10)[0])
    shown = []
    while not play.ended:
        assert play.outcome is None
        play.next_frame()
        shown.append((play.tick, play.frame))
    assert [at for at in shown if at[1] is not None] == [
        (t, f) for t in (1, 2, 3) for f in range(100)
    ]
    assert len(shown) == 3 * (100 + REST_FRAMES)


def test_a_file_that_starts_at_a_checkpoint_plays_from_there(make_replay):
    replay, states = make_replay(TALLY, 300, 100)
    start = next(n for n, record in enumerate(replay.records) if isinstance(record, Saved))
    play = opened(Replay(replay.header, replay.records[start:]))
    run(play, 1)
    assert play.timeline.state() == states[150]
    play.seek(0)
    assert play.timeline.state() == states[100]


class Doubled(Tally):
    def step(self, inputs, events=(), shown=False):
        super().step(inputs, events, shown)
        self.totals = [total + bits % 2 for total, bits in zip(self.totals, inputs, strict=True)]


class Reshaped(Doubled):
    def snapshot(self):
        return b"new" + super().snapshot()

    def restore(self, snapshot):
        if not snapshot.startswith(b"new"):
            raise BadData("the snapshot is of an older shape")
        super().restore(snapshot[3:])


def upgrade(monkeypatch, **changes):
    monkeypatch.setattr(catalogue, "GAMES", (replace(TALLY, **changes),))


@pytest.mark.parametrize(
    ("change", "told"),
    [({"rules": 2}, "rules 1, and yours are 2"), ({"engine": "z80 9"}, "yours is 'z80 9'")],
)
def test_another_releases_replay_plays_from_its_checkpoints(make_replay, monkeypatch, change, told):
    replay, _ = make_replay(TALLY, 400, 150)
    upgrade(monkeypatch, create=Doubled, **change)
    play = opened(replay)
    assert told in play.caveat and "stored checkpoints" in play.caveat
    run(play, 6.02)
    assert (play.tick, play.simulation.totals) == (301, [100, 0])
    run(play, 3)
    assert play.outcome.scores[0].points == 133  # As recorded, not as played again.


def test_it_still_opens_when_its_checkpoints_and_options_are_of_no_use(make_replay, monkeypatch):
    replay, _ = make_replay(TALLY, 400, 150)
    recipe = structs.replace(replay.header.recipe, options={"length": 400, "gone": 1})
    replay.header = structs.replace(replay.header, recipe=recipe)
    upgrade(monkeypatch, create=Reshaped, rules=2)
    play = opened(replay)
    assert "may not go as it did" in play.caveat
    play.seek(400)
    assert play.outcome.scores[0].points == 133


def test_a_damaged_log_is_noticed_and_the_next_checkpoint_mends_it(make_replay):
    replay, states = make_replay(TALLY, 300, 100)
    replay.records[9] = Log.of(10, [Entry(10, [(1, 1)])])
    play = opened(replay)
    run(play, 3)
    assert "step 50" in play.caveat and play.timeline.state() == states[150]


@pytest.mark.parametrize(
    ("record", "why"),
    [
        (Log(2**39), "gap after step 10"),
        (Ending(Outcome((2,), (Score(), Score(), Score()), "")), "not for its seats"),
        (Ending(Outcome((), (), "")), "not for its seats"),
    ],
)
def test_records_that_cannot_be_a_match_are_refused(make_replay, record, why):
    replay, _ = make_replay(TALLY, 10, 100)
    with pytest.raises(BadData, match=why):
        opened(Replay(replay.header, [*replay.records, record]))


def test_nobody_can_play_in_a_replay(make_replay):
    replay, states = make_replay(TALLY, 100, 100)
    play = opened(replay)
    play.press(1, 1)
    with pytest.raises(Refused):
        play.command("reset")
    run(play, 2)
    assert play.timeline.state() == states[100]
