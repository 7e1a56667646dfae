import pytest

from shared.wire.records import Setup
from shared.wire.requests import Ready
from shared.wire.tournaments import Enter, GoOn, Organise, Plan, PlannedRound

RACE = PlannedRound(Setup("tally", options={"length": 120}))
WAR = PlannedRound(Setup("bids", options={"length": 1}))


class Night:
    """A tournament whose entrants score more the later they entered, unless `idle`."""

    def __init__(self, world, rounds, count, kind="league", fast=True, begin=True):
        self.world, self.idle = world, set()
        self.organiser = world.connect("Organiser")
        assert not self.organiser.ask(Organise(Plan("Cup", kind, rounds), fast))
        world.until(lambda: self.organiser.news)
        (self.id,) = self.organiser.news
        self.entrants = []
        for _ in range(count):
            self.arrive()
        if begin:
            assert not self.organiser.ask(GoOn(self.id))
            world.until(lambda: self.news.rounds)

    def arrive(self):
        self.entrants.append(client := self.world.connect(f"E{len(self.entrants)}"))
        return client.ask(Enter(self.id))

    @property
    def news(self):
        return self.organiser.news[self.id]

    @property
    def table(self):
        return [(self.news.entrants[row.entrant].name, row.points) for row in self.news.table]

    def direct(self, kind, *fields):
        refusal = self.organiser.ask(kind(self.id, *fields))
        self.world.run(0.5)
        return refusal

    def act(self):
        for number, client in enumerate(self.entrants):
            room, seat, play = client.room, client.seat, client.play
            if number in self.idle or seat is None or not client.online:
                continue
            if room.state == "waiting" and not room.seats[seat].ready:
                client.send(Ready())
            elif room.state == "playing" and play and play.timeline.on_clock:
                play.press(seat, int(play.tick < 20 + 6 * number))
            elif room.state == "playing" and play and not play.timeline.outcome():
                play.order(
                    seat, b"%d" % (number + 1 if number < 9 else 900 + (number - 8)), sealed=True
                )

    def until(self, done, seconds=120):
        end = self.world.now + seconds
        while not done():
            assert self.world.now < end, self.news
            self.act()
            self.world.run(0.02 if any(one.play for one in self.entrants) else 0.1)

    def finish(self, seconds=120):
        self.until(lambda: self.news.listing.state == "finished", seconds)
        return self.table

    def playing(self):
        return all(one.play and one.room.state == "playing" for one in self.entrants)


@pytest.fixture
def night(world):
    return lambda *rounds, count=5, **how: Night(world, list(rounds), count, **how)
