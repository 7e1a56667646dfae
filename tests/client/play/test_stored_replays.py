"""Replays that were recorded before this code was. See recording.py if one fails."""

from contextlib import closing

import pytest

from client.headless.replay import verify, verify_file
from client.play.offline import OfflinePlay
from client.play.replay import ReplayPlay
from shared import catalogue
from shared.errors import BadData
from shared.replay import Replay
from shared.replay_index import ReplayIndex
from shared.simulation import Outcome, Score
from tests.client.play.recording import STORED, stored_path

_ENDED, _BLANK = "ended by the owner", (Score(), Score())
# The last step and the outcome, read from each file with a plain msgpack decoder.
ENDINGS = {
    "digger-1": (2255, Outcome((), (Score(1360, 1, "level 2"), Score(1515, 1, "level 2")), _ENDED)),
    "digger-2": (2255, Outcome((), (Score(1360, 1, "level 2"), Score(1515, 1, "level 2")), _ENDED)),
    "percy-1": (
        18,
        Outcome((1,), (Score(0, 0, "3 hits"), Score(2, 0, "8 hits")), "most battles won"),
    ),
    "spacer-1": (1105, Outcome((), (Score(150, 0, "round 4"), Score(160, 0, "round 4")), _ENDED)),
    "spectrum-1": (405, Outcome((), _BLANK, _ENDED)),
    "spectrum-2": (405, Outcome((), _BLANK, _ENDED)),
    "vz200-2": (405, Outcome((), _BLANK, _ENDED)),
    "vz200-1": (405, Outcome((), _BLANK, _ENDED)),
}


@pytest.mark.parametrize("game", catalogue.GAMES, ids=lambda game: game.id)
def test_todays_rules_reproduce_the_stored_match(game):
    index = ReplayIndex(Replay.read(stored_path(game)))
    timeline = index.timeline()
    assert not index.difference and index.outcome
    assert verify(index, timeline) >= min(index.last, 6)
    timeline.close()


@pytest.mark.parametrize("path", sorted(STORED.glob("*-1*.zcr")), ids=lambda path: path.stem)
def test_every_replay_of_the_first_release_verifies(path, capsys):
    verify_file(path, as_json=False)
    assert " verifies: " in capsys.readouterr().out


def test_one_whose_rules_are_gone_names_the_difference(monkeypatch):
    monkeypatch.setitem(catalogue.find("vz200").__dict__, "earlier_rules", ())
    with pytest.raises(BadData, match=r"does not verify.*VZ200 rules 1, and yours are"):
        verify_file(STORED / "vz200-1-csave.zcr", as_json=False)


def test_a_game_from_earlier_rules_goes_on_under_todays():
    recipe = Replay.read(STORED / "vz200-1-csave.zcr").header.recipe
    with closing(OfflinePlay(recipe, 0.0)) as play:
        assert (recipe.rules, play.recipe.rules) == (1, 2)


@pytest.mark.parametrize("path", sorted(STORED.glob("*.zcr")), ids=lambda path: path.stem)
def test_every_stored_replay_opens_and_plays_to_its_end(path):
    play = ReplayPlay(Replay.read(path), 0.0, stopwatch=lambda: 0.0)
    first = play.picture(None).rgb().tobytes()
    play.seek(play.index.last)
    assert play.ended and play.outcome
    assert play.picture(None).rgb().tobytes() != first
    play.close()


@pytest.mark.parametrize("name", ENDINGS)
def test_a_stored_replay_ends_as_it_did(name):
    last, outcome = ENDINGS[name]
    play = ReplayPlay(Replay.read(STORED / f"{name}.zcr"), 0.0, stopwatch=lambda: 0.0)
    play.seek(last - 1)
    assert play.outcome is None
    play.seek(last + 1)
    assert (play.tick, play.outcome) == (last, outcome)
    if not play.index.difference:  # Then the game itself gets there, and not only the file.
        assert play.timeline.outcome().agrees_with(outcome)
    play.close()
