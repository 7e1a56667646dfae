"""Offline games on the disk: they verify whatever was done to them, and the quota spares some."""

import os
import random
from contextlib import closing

import pytest

from client.headless.replay import verify
from client.play import journal, recordings
from client.play.keepers import GameKeeper
from client.play.offline import OfflinePlay
from shared.errors import ZedcadeError
from shared.input.orders import Draft
from shared.replay import Replay
from shared.replay_index import ReplayIndex
from shared.simulation import END
from tests.toys import BIDS, TALLY

pytestmark = pytest.mark.usefixtures("toys")


class Sitting:
    def __init__(self, play):
        self.play, self.keeper, self.now = play, GameKeeper(play), 0.0

    @classmethod
    def new(cls, game=TALLY, bots=(), **how):
        return cls(OfflinePlay(game.recipe(offline=True, **how), 0.0, bots=bots))

    @classmethod
    def resumed(cls):
        sitting = cls(OfflinePlay.resume(recordings.unfinished()[0], 0.0))
        sitting.play.pause(False)
        return sitting

    def run(self, seconds, keys=None):
        if keys is not None:
            self.play.press(0, keys)
        for _ in range(round(seconds * 10)):
            self.now += 0.1
            self.play.advance(self.now)
        return self

    def write(self, leaving=False):
        self.keeper.collect(leaving)
        self.keeper.write()
        return self


def recorded():
    return sorted(recordings.folder().glob("*.zcr"))


def verified(path):
    """The first and last steps, and the digest that the log leads to."""
    index = ReplayIndex(Replay.read(path))
    with closing(index.timeline()) as timeline:
        verify(index, timeline)
        return index.first, index.last, timeline.digest()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("game", [TALLY, BIDS], ids=["clock", "turns"])
def test_one_recording_verifies_through_rewinds_crashes_and_thinning(game, seed, monkeypatch):
    monkeypatch.setattr(journal, "THIN_EVERY_BYTES", 900)
    monkeypatch.setattr("shared.recording.CHECKPOINT_TICKS", 60)
    dice, sitting = random.Random(seed), Sitting.new(game, seats=2, bots=[1])
    for _ in range(30):
        play = sitting.play
        if play.timeline.on_clock:
            sitting.run(dice.choice([0.1, 0.7, 2]), keys=dice.randrange(1, 4))
        elif 0 in sitting.run(3).play.awaited:
            play.order(0, b"%d" % dice.randrange(10), sealed=True)
        sitting.run(0.1)
        for _ in range(dice.choice([0, 0, 1, 3])):
            play.rewind()
        if sitting.write(leaving=dice.random() < 0.2) and dice.random() < 0.2:
            sitting = Sitting.resumed() if recordings.unfinished() else sitting
    sitting.write(leaving=True)
    (path,) = recorded()
    assert verified(path) == (0, sitting.play.tick, sitting.play.timeline.digest())


def test_a_crash_loses_under_half_a_second_even_with_a_torn_last_record():
    Sitting.new().run(3.2, keys=1).write()
    with recorded()[0].open("ab") as file:
        file.write(b"\0\0\0\x20half")
    sitting = Sitting.resumed()
    assert sitting.play.tick == 150
    sitting.run(1).write(leaving=True)
    assert verified(recorded()[0])[:2] == (0, sitting.play.tick)


def test_a_loaded_save_starts_a_recording_of_its_own(tmp_path):
    first = Sitting.new().run(1, keys=1).write(leaving=True)
    first.play.save(tmp_path / "save.zcr")
    second = Sitting(OfflinePlay.load(tmp_path / "save.zcr", 0.0)).write()
    assert len(recorded()) == 1
    second.play.pause(False)
    second.run(1, keys=2).write(leaving=True)
    assert {verified(path)[:2] for path in recordings.unfinished()} == {
        (0, 50),
        (50, second.play.tick),
    }


def test_an_ended_game_has_its_outcome_and_waits_again_if_it_is_rewound():
    sitting = Sitting.new(seats=2, bots=[1]).run(2, keys=1).write()
    sitting.play.command(END, 1)
    sitting.run(0.1).write()
    (path,) = recorded()
    assert ReplayIndex(Replay.read(path)).outcome.winners == (1,) and verified(path)
    assert not recordings.unfinished()
    sitting.play.rewind()
    sitting.write()
    assert recordings.unfinished() == [path] and not ReplayIndex(Replay.read(path)).outcome


def test_an_untouched_game_leaves_nothing():
    Sitting.new().run(2).write(leaving=True)
    assert not recordings.folder().exists()


def test_orders_not_yet_played_come_back_and_a_damaged_bookmark_costs_only_them():
    sitting = Sitting.new(BIDS, seats=2)
    sitting.play.order(0, b"5", sealed=True)
    sitting.run(0.1).write()
    assert Sitting.resumed().play.drafts == {0: Draft(b"5", True)}
    recorded()[0].with_suffix(".unfinished").write_bytes(b"?")
    assert Sitting.resumed().play.drafts == {}


def test_a_game_from_other_rules_goes_on_in_a_new_recording(monkeypatch):
    before = Sitting.new().run(1, keys=1).write(leaving=True)
    (old,) = recorded()
    monkeypatch.setitem(TALLY.__dict__, "rules", 2)
    after = Sitting.resumed()
    assert after.play.timeline.digest() == before.play.timeline.digest()
    after.run(1).write(leaving=True)
    (new,) = recordings.unfinished()
    assert new != old and old.exists() and verified(new)[0] == 50


def test_two_windows_on_one_game_each_keep_theirs():
    one = Sitting.new().run(1, keys=1).write()
    two = Sitting.resumed()
    for _ in range(3):
        two.run(1, keys=2).write(leaving=True)
        one.run(1).write(leaving=True)
    digests = {verified(path)[2] for path in recordings.unfinished()}
    assert digests == {one.play.timeline.digest(), two.play.timeline.digest()}


def test_a_failed_write_and_a_deleted_file_are_made_good(monkeypatch):
    def full(handle):
        raise OSError(28, "No space left on device")

    sitting = Sitting.new().run(1, keys=1).write()
    with monkeypatch.context() as patch, pytest.raises(ZedcadeError, match="no space left"):
        patch.setattr(os, "fsync", full)
        sitting.run(1, keys=2).write()
    sitting.run(1).write()
    assert verified(recorded()[0])[1] == 150
    recordings.delete(recorded()[0])
    sitting.run(1).write()
    assert verified(recordings.unfinished()[0])[1] == 200


@pytest.mark.parametrize(("limit", "value"), [("FINISHED_MAX", 1), ("FINISHED_BYTES_MAX", 10)])
def test_the_quota_takes_the_oldest_finished_and_never_an_unfinished_game(
    monkeypatch, limit, value
):
    monkeypatch.setattr(recordings, limit, value)
    Sitting.new().run(1, keys=1).write()
    (waiting,) = recorded()
    for seconds in 1, 2, 3:
        for path in recorded():
            os.utime(path, (seconds, seconds))
        sitting = Sitting.new().run(seconds, keys=1)
        sitting.play.discarded = True
        sitting.write(leaving=True)
    (newest,) = set(recorded()) - {waiting}
    assert verified(newest)[1] == 150 and recordings.unfinished() == [waiting]
