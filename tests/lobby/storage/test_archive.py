"""Leaderboards, past matches, and which replays the quota takes."""

import os

import pytest

from lobby.results import Duel
from lobby.storage import quota
from lobby.storage.ratings import changes
from shared.simulation import END
from shared.wire.requests import Command, History, Keep, Keys, Leaders, Leave, Recall


def score(world, ticks, players=1, seat=0, **how):
    """A match of Tally in which one seat scores so many points. Returns its players."""
    clients = world.match("tally", players, **{"length": 100, **how})
    start = world.running(clients[0]).timeline.tick + 5
    clients[seat].send(Keys(start, 1))
    clients[seat].send(Keys(start + ticks, 0))
    clients[seat].play.predictor = None  # Or it would put its own keys right.
    world.until(lambda: clients[0].room.state == "finished")
    world.run(0.1)
    return clients


def test_ratings_follow_elo():
    assert changes({"a": 1000, "b": 1000}, [Duel("a", "b", 1, 1)]) == {"a": 16}
    # 400 points ahead means odds of ten to one.
    upset = changes({"a": 1400, "b": 1000}, [Duel("b", "a", 1, 1), Duel("a", "b", 0, 1)])
    assert upset == pytest.approx({"b": 32 * 10 / 11, "a": -32 * 10 / 11})


def test_a_war_of_three_weighs_as_much_as_a_duel(world):
    world.bid(world.match("bids", 3, length=1), b"5", b"5", b"1")
    world.run(0.2)
    assert dict(world.leaders()["bids", ""]) == {"P0": 1008, "P1": 1008, "P2": 984}


def test_a_rating_and_a_record_outlive_the_server_and_follow_a_change_of_name(world):
    world.duel(b"9", b"1")
    for ticks in 30, 10:
        score(world, ticks)
    world.clients.clear()
    world.restart()
    assert world.connect("P0", secret="impostor").channel.failure.code == "name"
    renamed = world.connect("Countess", secret="P0")
    boards = {
        (board.game, board.measure): [(one.name, one.value) for one in board.leaders]
        for board in renamed.answer(Leaders()).boards
    }
    assert boards == {
        ("bids", "Rating"): [("Countess", 1016), ("P1", 984)],
        ("tally", "High score"): [("Countess", 30)],
    }


def test_only_like_is_ranked_with_like_and_the_first_of_equals_leads(world):
    score(world, 10)
    score(world, 20, length=120)
    score(world, 30, players=2)
    score(world, 40, players=2, seat=1, mode="race")
    score(world, 40, players=3, mode="race")
    score(world, 50, mode="race", minutes=2)
    assert world.leaders() == {
        ("tally", "alone, 100 ticks"): [("P0", 10)],
        ("tally", "alone, 120 ticks"): [("P0", 20)],
        ("tally", "2 together, 100 ticks"): [("P0", 30)],
        ("tally", "race, 100 ticks"): [("P1", 40), ("P0", 40)],
        ("tally", "race, 100 ticks, 2 minutes"): [("P0", 50)],
    }


def test_replays_can_be_saved_but_a_locked_rooms_only_by_its_players(world):
    public, private = world.duel(b"1", b"2"), world.duel(b"2", b"1", create={"password": "pw"})
    stranger = world.connect("Stranger")
    assert [one.id for one in stranger.answer(History()).matches] == [public[0].play.match]
    for match in private[0].play.match, "../zedcade.sqlite":
        assert "no such replay" in stranger.ask(Recall(match))
    private[1].ask(Recall(private[0].play.match))
    assert private[1].notices[0].data == world.replay_bytes(private[0].play.match)


def test_every_past_match_can_be_reached(world, monkeypatch):
    monkeypatch.setattr("lobby.storage.archive.PAGE_ROWS", 2)
    played = [world.duel(b"1", b"2")[0].play.match for _ in range(5)]
    reader = world.connect("Reader")
    pages = [reader.answer(History())]
    while pages[-1].more:
        pages.append(reader.answer(History(pages[-1].matches[-1].id)))
    assert [one.id for page in pages for one in page.matches] == played[::-1] and len(pages) == 3
    assert not reader.ask(Recall(played[0])) and reader.notices[0].data


def pad(world, match, size):
    """As if the match had been that long."""
    store = world.storage.replays.store
    store.write(match, world.replay_bytes(match).ljust(size, b"\0"))
    world.storage.archive._database.change(
        "UPDATE replays SET size = ? WHERE match = ?", size, match
    )
    with world.storage.archive._database.transaction() as db:
        ((total,),) = db.rows("SELECT sum(size) FROM replays")
        db.count(quota.ALL, int(total) - db.counter(quota.ALL))


def present(world, matches):
    return [match in world.storage.replays.store.existing(matches) for match in matches]


def test_the_oldest_replays_go_first_whatever_their_sizes(make_world):
    world = make_world(replays_mib=1)
    matches = [world.duel(b"1", b"2")[0].play.match for _ in range(4)]
    for match, size in zip(matches, (1000, 1000, 600_000, 600_000), strict=True):
        pad(world, match, size)
    reader, _ = world.duel(b"1", b"2")
    assert present(world, matches) == [False, False, False, True]
    assert [one.replay for one in reader.answer(History()).matches] == [True] * 2 + [False] * 3
    assert "gone from the server" in reader.ask(Recall(matches[0]))


@pytest.mark.data_folder
def test_files_that_were_put_back_count_by_their_sizes_and_not_their_dates(make_world):
    world = make_world(replays_mib=1)
    paths = [world.replay_path(world.duel(b"1", b"2")[0].play.match) for _ in range(4)]
    for age, (path, size) in enumerate(zip(paths, (1000, 1000, 600_000, 600_000), strict=True)):
        os.truncate(path, size)
        os.utime(path, (1e9 - age, 1e9 - age))
    world.restart()
    assert [path.exists() for path in paths] == [False, False, False, True]


@pytest.mark.data_folder
def test_room_that_the_host_has_made_is_noticed_before_anything_is_deleted(make_world):
    world = make_world(replays_mib=1)
    old, large = (world.duel(b"1", b"2")[0].play.match for _ in range(2))
    pad(world, large, 2_000_000)
    world.replay_path(large).unlink()
    world.duel(b"1", b"2")
    assert present(world, [old]) == [True]


def test_the_quota_spares_records_marked_replays_and_unfinished_matches(make_world):
    world = make_world(replays_mib=1)
    (beaten,), (record,) = score(world, 10), score(world, 20)
    (running,), (adjourned,) = world.match("tally", 1), world.match("tally", 1)
    (marked, _), (unmarked, _) = world.duel(b"1", b"2"), world.duel(b"1", b"2")
    clients = beaten, record, running, adjourned, marked, unmarked
    matches = [client.play.match for client in clients]
    adjourned.ask(Leave())
    assert "only the players" in world.connect("Stranger").ask(Keep(marked.play.match))
    assert marked.answer(Keep(marked.play.match)).kept
    unmarked.answer(Keep(unmarked.play.match))
    unmarked.answer(Keep(unmarked.play.match, False))
    pad(world, marked.play.match, 2_000_000)
    world.restart()
    world.run(3)
    world.duel(b"1", b"2")
    assert present(world, matches) == [False, True, True, True, True, False]
    assert [one.kept for one in marked.answer(History()).matches if one.id == matches[4]] == [True]
    assert not running.ask(Command(END))
