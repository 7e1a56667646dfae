"""What the store costs as it grows."""

import random
from contextlib import closing

from msgspec import structs

from lobby.results import Credit, Duel, MatchEnded
from lobby.storage import quota
from lobby.storage.archive import insert_result
from lobby.storage.disk import DiskWorker
from lobby.storage.folder import Storage
from shared.replay import Header
from shared.simulation import Outcome, Score
from shared.timeline import Timeline
from shared.wire.records import Finished
from shared.wire.requests import History
from tests.bench import programs
from tests.bench.figures import Figure, in_turn, seconds

FEW, MANY = 100, 100_000
ROUNDS = 300
RECIPES = [programs.recipe("digger", 2, "race"), programs.recipe("percy", 2)]


class Store:
    """Each player has had ten matches, and each match has its replay."""

    def __init__(self, folder, matches):
        self._dice, self._players = random.Random(1), max(matches // 5, 2)
        self.storage = storage = Storage(folder, DiskWorker(threaded=False), durable=False)
        for number in range(self._players):
            storage.players.go_by(str(number), f"Player {number}")
        with storage.changes.database.transaction() as db:
            for _ in range(matches):
                ended = self._result()
                storage.replays.store.path(ended.summary.id).touch()
                quota.add(db, ended.summary.id, 0)
                insert_result(db, ended)
        storage.changes.read_back()
        storage.advance(0)
        self._timelines = {recipe.game: Timeline(recipe) for recipe in RECIPES}

    def _result(self):
        dice, recipe = self._dice, self._dice.choice(RECIPES)
        first, second = players = [str(n) for n in dice.sample(range(self._players), 2)]
        scores = tuple(Score(dice.randrange(10**6)) for _ in players)
        names, outcome = tuple(f"Player {one}" for one in players), Outcome((0,), scores, "")
        match_id = f"{dice.getrandbits(64):016x}"
        summary = Finished(match_id, recipe.game, "", recipe.mode, names, 9, 0, outcome)
        credits = [Credit(n, names[n], players[n], scores[n].points) for n in (0, 1)]
        duels = [Duel(first, second, 1, 1), Duel(second, first, 0, 1)] * (recipe.game == "percy")
        return MatchEnded(structs.replace(summary, room=1), recipe, credits, duels, False)

    def end_match(self):
        storage, ended = self.storage, self._result()
        header = Header(ended.recipe, "", "", ended.summary.names, ())
        timeline = self._timelines[ended.recipe.game]
        journal = storage.replays.journal(ended.summary.id, header, timeline)

        def end():
            journal.close(ended.summary.outcome)
            storage.replays.stopped(ended.summary.id)
            storage.archive.record(ended)
            storage.advance(0)

        return seconds(end)

    def leaders(self):
        """As after a result that has changed them."""
        with self.storage.changes.database.transaction() as db:
            insert_result(db, self._result())

        def read():
            self.storage.changes.read_back()
            self.storage.advance(0)
            assert self.storage.leaders.all()

        return seconds(read)

    def history(self):
        pages = []

        def read():
            self.storage.archive.history("1", History(), pages.append, pages.append)
            self.storage.advance(0)

        taken = seconds(read)
        assert len(pages[0].matches) >= FEW
        return taken

    def close(self):
        self.storage.close()


def stored(folder, scale):
    many, rounds = max(round(MANY * scale), FEW), max(round(ROUNDS * scale), 1)
    with (
        closing(Store(folder / "many", many)) as large,
        closing(Store(folder / "few", FEW)) as small,
    ):
        for what, trial, count in (
            ("A page of history", Store.history, rounds),  # First, since the others add matches.
            ("Ending a match", Store.end_match, rounds // 6 + 1),
            ("The leaders", Store.leaders, rounds // 6 + 1),
        ):
            times = in_turn(count, lambda t=trial: t(large), lambda t=trial: t(small))
            yield Figure(f"{what}, with {many:,} stored", "ms", *(1000 * t for t in times), 2)
