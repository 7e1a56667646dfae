"""Replays that were recorded before this code was. See recording.py if one fails."""

import pytest

from client.headless.replay import verify
from client.play.replay import ReplayPlay
from client.play.replay_index import ReplayIndex
from shared import catalogue
from shared.replay import Replay
from tests.client.play.recording import STORED, stored_path


@pytest.mark.parametrize("game", catalogue.GAMES, ids=lambda game: game.id)
def test_todays_rules_reproduce_the_stored_match(game):
    index = ReplayIndex(Replay.read(stored_path(game)))
    timeline = index.timeline()
    assert not index.difference and index.outcome
    assert verify(index, timeline) >= min(index.last, 6)
    timeline.close()


@pytest.mark.parametrize("path", sorted(STORED.glob("*.zcr")), ids=lambda path: path.stem)
def test_every_stored_replay_opens_and_reaches_its_outcome(path):
    play = ReplayPlay(Replay.read(path), 0.0, stopwatch=lambda: 0.0)
    first = play.picture(None).rgb().tobytes()
    play.seek(play.index.last)
    assert play.outcome == play.index.outcome is not None
    assert play.picture(None).rgb().tobytes() != first
    play.close()
