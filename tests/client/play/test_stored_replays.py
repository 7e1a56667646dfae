"""Replays that were recorded before this code was. See recording.py if one fails."""

import pytest

from client.headless.replay import verify
from client.play.reel import Reel
from client.play.replay import ReplayPlay
from shared import catalogue
from shared.replay import Replay
from tests.client.play.recording import STORED, stored_path


@pytest.mark.parametrize("game", catalogue.GAMES, ids=lambda game: game.id)
def test_todays_rules_reproduce_the_stored_match(game):
    reel = Reel(Replay.read(stored_path(game)))
    timeline = reel.timeline()
    assert not reel.difference and reel.outcome
    assert verify(reel, timeline) >= min(reel.last, 6)
    timeline.close()


@pytest.mark.parametrize("path", sorted(STORED.glob("*.zcr")), ids=lambda path: path.stem)
def test_every_stored_replay_opens_and_reaches_its_outcome(path):
    play = ReplayPlay(Replay.read(path), 0.0, stopwatch=lambda: 0.0)
    first = play.picture(None).rgb().tobytes()
    play.seek(play.reel.last)
    assert play.outcome == play.reel.outcome is not None
    assert play.picture(None).rgb().tobytes() != first
    play.close()
