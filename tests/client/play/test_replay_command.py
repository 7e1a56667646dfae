"""`zedcade replay --verify` and `--gif`."""

import json
import random
import sys

import numpy as np
import pytest
from msgspec import structs
from PIL import Image, ImageSequence

from client.main import main
from client.play.replay import ReplayPlay
from shared import catalogue
from shared.replay import Ending, Saved
from shared.timeline import Checkpoint, Entry, Log
from tests.client.play.recording import record, stored_path
from tests.toys import TALLY


@pytest.fixture
def command(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["zedcade", "replay", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        assert stop.value.code == 0 or (err.count("\n"), out) == (1, "")
        return stop.value.code, out, err

    return run


@pytest.fixture
def path(tmp_path):
    return tmp_path / "match.zcr"


def test_a_servers_replay_verifies_with_what_its_players_saw(world, command):
    status, out, _ = command(record(world, "tally", length=120), "--verify", "--json")
    timeline = world.clients[1].play.timeline
    report = json.loads(out)
    assert (status, report["ticks"], report["digest"]) == (0, 120, timeline.digest().hex())
    assert report["outcome"]["winners"] == list(timeline.outcome().winners)


def test_a_torn_file_verifies_as_far_as_it_goes(make_replay, command, path):
    replay, _ = make_replay(TALLY, 120, 50)
    del replay.records[-1]
    replay.write(path)
    path.write_bytes(path.read_bytes()[:-3])
    status, out, _ = command(path, "--verify")
    assert status == 0 and "119 steps" in out and "unfinished" in out


def other_keys(records, states):
    records[60] = Log.of(61, [Entry(61, [(1, 1)])])


def other_checkpoint(records, states):
    records.append(Saved(Checkpoint.of(70, states[71])))


def other_winner(records, states):
    records[-1] = Ending(structs.replace(records[-1].outcome, winners=(1,)))


@pytest.mark.parametrize(
    ("forge", "why"),
    [(other_keys, "at step 100"), (other_checkpoint, "step 70"), (other_winner, "its outcome")],
)
def test_a_changed_replay_does_not_verify(make_replay, command, path, forge, why):
    replay, states = make_replay(TALLY, 120, 500)
    forge(replay.records, states)
    replay.write(path)
    status, _, err = command(path, "--verify", "--json")
    assert status == 1 and "match.zcr does not verify" in err and why in err


@pytest.mark.parametrize(
    ("data", "why"),
    [(None, "no such file"), (b"", "not a Zedcade replay"), (b"ZCR\x1a\x00\x09", "upgrade")],
)
def test_what_is_no_replay_is_refused(command, path, data, why):
    if data is not None:
        path.write_bytes(data)
    status, _, err = command(path, "--verify")
    assert status == 1 and why in err


def test_damage_anywhere_gives_a_verdict_and_never_a_traceback(command, path):
    whole, dice = stored_path(catalogue.find("percy")).read_bytes(), random.Random(7)
    statuses = []
    for _ in range(80):
        damaged = bytearray(whole)
        damaged[dice.randrange(len(whole))] ^= 1 << dice.randrange(8)
        path.write_bytes(damaged)
        statuses.append(command(path, "--verify")[0])
    assert statuses.count(1) > 40


@pytest.mark.parametrize(("game", "scale"), [("percy", 2), ("digger", 2), ("spacer", 1)])
def test_a_clip_shows_just_what_the_viewer_does(command, tmp_path, game, scale):
    source, gif = stored_path(catalogue.find(game)), tmp_path / "clip.gif"
    status, _, err = command(source, "--gif", gif, "--start", 3, "--length", 1)
    assert status == 0 and "clip.gif: 50%" in err and err.endswith("100%\n")
    play, frames, at_ms = ReplayPlay.open(source, 0.0), 0, 3000
    with Image.open(gif) as clip:
        assert clip.info["loop"] == 0
        for picture in ImageSequence.Iterator(clip):
            while frames * 20 < at_ms:
                play.next_frame()
                frames += 1
            shown = np.asarray(picture.convert("RGB"))[::scale, ::scale]
            assert np.array_equal(shown, play.picture(None).rgb())
            at_ms += picture.info["duration"]
        assert clip.n_frames > 1
    assert at_ms == 3000 + 960 + 1500


def test_clips_that_cannot_be_made_say_why(make_replay, command, path, tmp_path):
    make_replay(TALLY, 100, 50)[0].write(path)
    before = path.read_bytes()
    assert "lasts 2 s" in command(path, "--gif", tmp_path / "a.gif", "--start", 3)[2]
    assert "overwrite" in command(path, "--gif", path)[2]
    assert "is a folder" in command(path, "--gif", tmp_path)[2]
    assert "--json needs --verify" in command(path, "--json")[2]
    assert path.read_bytes() == before and not (tmp_path / "a.gif").exists()
