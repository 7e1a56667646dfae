"""The database's schemas. It counts those that it has had: add, and change none."""

from collections.abc import Callable
from pathlib import Path

from lobby.storage import schema2
from lobby.storage.database import Database
from shared.errors import BadData

SCHEMA_1 = """
    CREATE TABLE names (folded TEXT PRIMARY KEY, name TEXT NOT NULL, player TEXT NOT NULL);
    CREATE TABLE bans (player TEXT PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE matches (
        id TEXT PRIMARY KEY, ended REAL NOT NULL, locked INTEGER NOT NULL, summary BLOB NOT NULL
    );
    CREATE INDEX matches_by_time ON matches (ended);
    CREATE TABLE results (
        match TEXT NOT NULL, seat INTEGER NOT NULL, game TEXT NOT NULL,
        name TEXT NOT NULL, player TEXT NOT NULL,
        place INTEGER, stage INTEGER, points INTEGER,
        PRIMARY KEY (match, seat)
    );
    CREATE TABLE bests (
        game TEXT NOT NULL, name TEXT NOT NULL, player TEXT NOT NULL,
        points INTEGER NOT NULL, note TEXT NOT NULL,
        PRIMARY KEY (game, name, player)
    );
    CREATE TABLE ratings (
        game TEXT NOT NULL, name TEXT NOT NULL, player TEXT NOT NULL,
        rating REAL NOT NULL, played INTEGER NOT NULL,
        PRIMARY KEY (game, name, player)
    );
    CREATE TABLE running (match TEXT PRIMARY KEY, room BLOB NOT NULL);
    CREATE TABLE orders (
        match TEXT NOT NULL, seat INTEGER NOT NULL, accepted BLOB NOT NULL,
        PRIMARY KEY (match, seat)
    )
"""

Migration = Callable[[Database, Path], None]  # Given the data folder, in a transaction.


def script(statements: str) -> Migration:
    def run(db: Database, folder: Path) -> None:
        for statement in statements.split(";"):  # `executescript` would end the transaction.
            db.execute(statement)

    return run


def _to_schema_2(db: Database, folder: Path) -> None:
    for step in script(schema2.BEFORE), schema2.move_data, script(schema2.AFTER):
        step(db, folder)


MIGRATIONS: tuple[Migration, ...] = (script(SCHEMA_1), _to_schema_2)


def migrate(database: Database, folder: Path) -> None:
    if database.schema == len(MIGRATIONS):
        return
    with database.transaction() as db:
        if (schema := db.schema) > len(MIGRATIONS):
            raise BadData(
                f"{db.name} has schema {schema}, and this Zedcade knows up to {len(MIGRATIONS)}: "
                "upgrade it"
            )
        for migration in MIGRATIONS[schema:]:
            migration(db, folder)
        db.set_schema(len(MIGRATIONS))
