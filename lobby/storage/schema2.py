"""From schema 1: results follow players and not names, like ranks with like, and rooms last."""

import logging
import time
from pathlib import Path

from msgspec import Struct, structs

from lobby.storage import boards
from lobby.storage.database import Database
from lobby.storage.saved import (
    Entrant,
    RoomSettings,
    SavedCredits,
    SavedMatch,
    SavedMember,
    SavedRoom,
    SavedSeat,
)
from lobby.storage.variants import Variant, crew
from shared.codec import pack, unpack
from shared.errors import BadData, ZedcadeError, cause
from shared.replay import HEADER_AT, Header
from shared.simulation import Score
from shared.wire.framing import LENGTH_BYTES
from shared.wire.records import Finished, Setup, files_of
from shared.wire.replies import Accepted

log = logging.getLogger(__name__)

BEFORE = """
    ALTER TABLE results RENAME TO old_results;
    ALTER TABLE bests RENAME TO old_bests;
    ALTER TABLE ratings RENAME TO old_ratings;
    ALTER TABLE matches ADD room INTEGER;
    DROP INDEX matches_by_time;
    CREATE INDEX matches_by_time ON matches (ended, id);
    CREATE INDEX matches_by_room ON matches (room, ended, id);
    ALTER TABLE names ADD at REAL NOT NULL DEFAULT 0;
    CREATE TABLE players (id TEXT PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE keys (key TEXT PRIMARY KEY, player TEXT NOT NULL, certificate TEXT NOT NULL);
    CREATE TABLE guests (
        player TEXT PRIMARY KEY, lock BLOB NOT NULL, ticket TEXT NOT NULL, host INTEGER NOT NULL
    );
    CREATE TABLE invitations (
        room INTEGER NOT NULL, token TEXT PRIMARY KEY, lock BLOB NOT NULL, expires REAL NOT NULL
    );
    CREATE TABLE results (
        match TEXT NOT NULL, seat INTEGER NOT NULL, game TEXT NOT NULL,
        name TEXT NOT NULL, player TEXT NOT NULL,
        place INTEGER, stage INTEGER, points INTEGER, kept INTEGER NOT NULL,
        PRIMARY KEY (match, player, seat)
    );
    CREATE TABLE bests (
        game TEXT NOT NULL, variant TEXT NOT NULL, player TEXT NOT NULL,
        points INTEGER NOT NULL, note TEXT NOT NULL, match TEXT NOT NULL, at REAL NOT NULL,
        merit INTEGER NOT NULL,
        PRIMARY KEY (game, variant, player)
    );
    CREATE INDEX bests_in_order ON bests (game, variant, merit DESC, at);
    CREATE INDEX bests_by_match ON bests (match);
    CREATE TABLE ratings (
        game TEXT NOT NULL, player TEXT NOT NULL,
        rating REAL NOT NULL, played INTEGER NOT NULL, at REAL NOT NULL,
        PRIMARY KEY (game, player)
    );
    CREATE INDEX ratings_in_order ON ratings (game, rating DESC, at);
    CREATE TABLE rooms (
        id INTEGER PRIMARY KEY, room BLOB NOT NULL, server INTEGER NOT NULL, tournament INTEGER
    );
    CREATE TABLE unfinished (
        match TEXT PRIMARY KEY, room INTEGER, at REAL NOT NULL, state BLOB NOT NULL, server INTEGER
    );
    CREATE INDEX unfinished_by_room ON unfinished (room);
    CREATE TABLE seat_holders (match TEXT, player TEXT, PRIMARY KEY (match, player));
    CREATE INDEX seat_holders_by_player ON seat_holders (player);
    CREATE TABLE content (hash BLOB PRIMARY KEY, data BLOB NOT NULL);
    CREATE TABLE uses (holder TEXT NOT NULL, hash BLOB NOT NULL, PRIMARY KEY (holder, hash));
    CREATE INDEX uses_by_hash ON uses (hash);
    CREATE TABLE tournaments (
        id INTEGER PRIMARY KEY, state BLOB NOT NULL, server INTEGER NOT NULL,
        finished INTEGER NOT NULL
    );
    CREATE TABLE heats (match TEXT PRIMARY KEY, tournament INTEGER NOT NULL);
    CREATE INDEX heats_by_tournament ON heats (tournament);
    CREATE TABLE replays (
        match TEXT PRIMARY KEY, size INTEGER NOT NULL, at REAL NOT NULL, spared INTEGER NOT NULL
    );
    CREATE INDEX replays_by_age ON replays (at);
    CREATE INDEX replays_to_prune ON replays (spared, at);
    CREATE TABLE replay_parts (
        match TEXT NOT NULL, at INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (match, at)
    );
    CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL);
    CREATE TABLE changes (number INTEGER PRIMARY KEY, kind TEXT NOT NULL, key TEXT NOT NULL);
    CREATE TABLE servers (id INTEGER PRIMARY KEY, writes INTEGER NOT NULL);
    CREATE TABLE secrets (name TEXT PRIMARY KEY, data BLOB NOT NULL);

    INSERT INTO results SELECT *, 0 FROM old_results WHERE player != '';
    INSERT INTO ratings SELECT game, player, 1000 + sum(rating - 1000), sum(played), 0
        FROM old_ratings GROUP BY game, player;
    INSERT INTO players
        SELECT player, name FROM results JOIN matches ON id = match
        ORDER BY ended DESC, seat ON CONFLICT DO NOTHING;
    INSERT INTO players SELECT player, name FROM (
        SELECT player, name FROM old_ratings UNION ALL SELECT player, name FROM old_bests
        UNION ALL SELECT player, name FROM names UNION ALL SELECT player, name FROM bans
    ) AS known WHERE true ON CONFLICT DO NOTHING;
    INSERT INTO keys SELECT id, id, '' FROM players
"""
AFTER = """
    INSERT INTO counters SELECT 'room', coalesce(max(id), 0) FROM rooms;
    INSERT INTO counters VALUES
        ('tournament', 0), ('server', 0), ('change', 0), ('replay bytes', 0), ('spared bytes', 0);
    DROP TABLE old_results;
    DROP TABLE old_bests;
    DROP TABLE old_ratings;
    DROP TABLE running;
    DROP TABLE orders
"""


class _OldRoom(Struct):
    id: int
    name: str
    lock: bytes
    watchable: bool
    owner: int
    members: list[SavedMember]
    seats: list[SavedSeat]
    planned_seats: int
    banned: list[str]
    fast: bool
    paused: bool
    credits: dict[int, tuple[str, str]]


def move_data(db: Database, folder: Path) -> None:
    for order, (key, _) in enumerate(db.rows("SELECT folded, name FROM names")):  # As claimed.
        db.execute("UPDATE names SET at = ? WHERE folded = ?", (order, key))
    _sort_scores(db, folder)
    for match_id, data in db.execute("SELECT match, room FROM running").fetchall():
        if header := _header(folder, match_id):
            _move_room(db, match_id, unpack(data, _OldRoom, "a stored room"), header)
        else:
            log.error(
                "match %s cannot go on: its replay is gone, or damaged at its start", match_id
            )


def _header(folder: Path, match_id: str) -> Header | None:
    path = folder / "replays" / f"{match_id}.zcr"
    try:
        with path.open("rb") as file:
            file.seek(HEADER_AT)
            return unpack(file.read(int.from_bytes(file.read(LENGTH_BYTES), "big")), Header, "it")
    except (FileNotFoundError, BadData):
        return None
    except OSError as error:  # It may pass, and the options would be lost for good.
        raise ZedcadeError(
            f"cannot read {path} to bring the data up to date ({cause(error)}): nothing is changed"
        ) from None


def _sort_scores(db: Database, folder: Path) -> None:
    """Each result goes to the table of its own options, which only its replay knows."""
    matches = db.execute(
        "SELECT id, ended, summary FROM matches WHERE id IN "
        "(SELECT match FROM results WHERE points > 0 AND game IN (SELECT game FROM old_bests)) "
        "ORDER BY ended"
    )
    for match_id, at, stored in matches.fetchall():
        summary = unpack(stored, Finished, "a stored result")
        variant = Variant(1, summary.mode, crew(summary.mode, summary.names), None)
        if header := _header(folder, match_id):
            variant = Variant.of(header.recipe, summary.names)
        rows = db.execute("SELECT seat, player, points FROM results WHERE match = ?", (match_id,))
        for seat, player, points in rows.fetchall():
            note = summary.outcome.scores[seat].note if summary.outcome else ""
            boards.note_score(
                db, summary.game, variant, player, Score(points, note=note), match_id, at
            )
    unexplained = db.execute(
        "SELECT game, player, points, note FROM old_bests AS old WHERE NOT EXISTS "
        "(SELECT 1 FROM bests WHERE game = old.game AND player = old.player "
        "AND points >= old.points)"
    )
    for game, player, points, note in unexplained.fetchall():
        boards.note_score(
            db, game, Variant(1, None, 0, None), player, Score(points, note=note), "", 0
        )


def _move_room(db: Database, match_id: str, old: _OldRoom, header: Header) -> None:
    recipe, settings = header.recipe, RoomSettings(old.name, old.lock, old.watchable)
    files = files_of(recipe.content)
    setup = Setup(recipe.game, recipe.mode, old.planned_seats, recipe.options, files, header.title)
    owner = next(member for member in old.members if member.id == old.owner)
    room = SavedRoom(
        old.id, settings, setup, owner, old.members, old.seats, old.banned, old.fast, True
    )
    # It is not known why anyone who has left did, so they are not rated.
    entrants = [
        Entrant(seat, name, player, rated=True, sat_at=0)
        if old.seats[seat].person and old.seats[seat].player == player
        else Entrant(seat, name, player, rated=True, absence="excused")
        for seat, (name, player) in old.credits.items()
        if player
    ]
    rows = db.execute("SELECT accepted FROM orders WHERE match = ?", (match_id,))
    match = SavedMatch(
        match_id,
        structs.replace(header, recipe=structs.replace(recipe, content={})),
        files,
        settings,
        old.banned,
        old.seats,
        SavedCredits(entrants, set(old.credits)),
        [unpack(data, Accepted, "a stored order") for (data,) in rows],
        0,
        old.fast,
        old.paused,
    )
    fresh = db.add("rooms", old.id, pack(room), 0, None)
    row = (match_id, old.id if fresh else None, time.time(), pack(match))
    db.execute("INSERT INTO unfinished VALUES (?, ?, ?, ?, NULL)", row)
    for player in {seat.player for seat in old.seats if seat.player}.difference(old.banned):
        db.execute("INSERT INTO seat_holders VALUES (?, ?)", (match_id, player))
    for role, file in files.items():
        db.add("content", file.hash, recipe.content[role])
        for holder in f"room {old.id}", match_id:
            db.add("uses", holder, file.hash)
