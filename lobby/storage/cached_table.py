"""A table that is held in memory: a change is in force at once, and stored in its turn."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from functools import partial
from typing import Any, Generic, TypeVar

from lobby.storage.changes import Changes, note
from lobby.storage.disk import Job

Row = TypeVar("Row", bound=tuple[Any, ...])


class CachedTable(Generic[Row]):
    """`kind` is a NamedTuple of its columns, of which the first is its key."""

    def __init__(
        self,
        changes: Changes,
        name: str,
        kind: type[Row],
        on_change: Callable[[Row | None, Row | None], None] = lambda before, after: None,
    ) -> None:
        self._changes, self._database = changes, changes.database
        self._name, self._kind, self._on_change = name, kind, on_change
        self._columns: tuple[str, ...] = kind._fields  # type: ignore[attr-defined]
        self._rows: dict[str, Row] = {}
        self._unstored: Counter[str] = Counter()  # What is read of these is out of date.
        changes.follow(name, self._read)

    def __iter__(self) -> Iterator[Row]:
        return iter(self._rows.values())

    def __contains__(self, key: str) -> bool:
        return key in self._rows

    def get(self, key: str) -> Row | None:
        return self._rows.get(key)

    def put(self, row: Row, replacing: str | None = None) -> None:
        """The row with the key `replacing` goes in the same moment."""
        self._change({row[0]: row} if replacing is None else {replacing: None, row[0]: row})

    def add(self, row: Row) -> None:
        """If another server has just added one with that key, its row stands."""
        self._change({row[0]: row}, overwrite=False)

    def delete(self, *keys: str) -> None:
        if keys:
            self._change(dict.fromkeys(keys))

    def _change(self, rows: dict[str, Row | None], overwrite: bool = True) -> None:
        self._hold(rows)
        self._unstored.update(rows.keys())

        def stored() -> None:
            for key in rows:
                self._unstored[key] -= 1
                if not self._unstored[key]:
                    del self._unstored[key]

        self._changes.disk.write(partial(self._store, rows, overwrite), stored)
        self._changes.read_back()

    def _store(self, rows: dict[str, Row | None], overwrite: bool) -> None:
        name, first = self._name, self._columns[0]
        with self._database.transaction() as db:
            for key, row in rows.items():
                if row is None:
                    db.execute(f"DELETE FROM {name} WHERE {first} = ?", (key,))
                elif overwrite or not db.rows(f"SELECT 1 FROM {name} WHERE {first} = ?", key):
                    db.put(name, first, **dict(zip(self._columns, row, strict=True)))
                note(db, name, key)

    def _read(self, keys: Collection[str] | None) -> Job:
        query = f"SELECT {', '.join(self._columns)} FROM {self._name}"
        if keys is None:
            rows = self._database.rows(query)
        else:
            query += f" WHERE {self._columns[0]} = ?"
            rows = [row for key in sorted(keys) for row in self._database.rows(query, key)]
        found = {row[0]: self._kind(*row) for row in rows}

        def update() -> None:
            every = dict.fromkeys(self._rows if keys is None else sorted(keys)) | found
            self._hold({key: row for key, row in every.items() if key not in self._unstored})

        return update

    def _hold(self, rows: dict[str, Row | None]) -> None:
        for key, row in rows.items():
            if (before := self._rows.get(key)) != row:
                if row is None:
                    del self._rows[key]
                else:
                    self._rows[key] = row
                self._on_change(before, row)
