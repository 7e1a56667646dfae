"""The storm, with a tournament running through it."""

from client.headless.replay import verify
from shared.replay_index import ReplayIndex
from shared.tournament.contest import Mark
from shared.wire import requests
from shared.wire import tournaments as asks
from shared.wire.records import Setup
from tests.storm import Storm

ROUNDS = [
    asks.PlannedRound(Setup("tally", "race", 3, {"length": 60})),
    asks.PlannedRound(Setup("bids", "shared", 2, {"length": 2, "deadline": 1})),
    asks.PlannedRound(Setup("bids", "shared", 3, {"length": 2, "deadline": 1})),
]


class TournamentStorm(Storm):
    def __init__(self, seed, folder):
        super().__init__(seed, folder)
        rounds = self.dice.choices(ROUNDS, k=self.dice.randint(1, 3))
        self.plan = asks.Plan("Cup", self.dice.choice(["league", "knockout"]), rounds)
        self.meddling = self.dice.random() < 0.4  # The organiser may change results.
        self.number = 0  # Of the first tournament that anyone hears of.
        self.results = {}  # That anyone was told of: by round and heat, the match and marks.

    def wander(self, client):
        if client.tournaments and not self.number:
            self.number = client.tournaments[-1].id
        dice, news, room = self.dice, client.news.get(self.number), client.room
        if client.channel.name == "P0" and dice.random() < 0.4:
            client.send(
                self.organise(news) if client.tournaments else asks.Organise(self.plan, True)
            )
        elif client.tournaments and client.channel.name not in client.tournaments[-1].entrants:
            client.send(asks.Enter(self.number))
        elif dice.random() < 0.01:
            client.send(asks.Enter(self.number or 1, False))
        elif room and room.tournament and room.state == "waiting":
            client.send(requests.Ready())
        elif room or dice.random() < 0.2:
            super().wander(client)

    def organise(self, news):
        dice = self.dice
        if not (news and news.rounds) or dice.random() < 0.8:
            return asks.GoOn(self.number)
        number = dice.randrange(len(news.rounds))
        marks = tuple(Mark(dice.randint(1, 3)) for _ in news.rounds[number].heats[0].entrants)
        meddling = [
            asks.Rerun(self.number, number, 0),
            asks.Correct(self.number, number, 0, marks),
        ] * self.meddling
        return dice.choice([asks.Hold(self.number), *meddling])

    def check(self):
        super().check()
        for client in self.world.clients:
            if (news := client.news.get(self.number)) and not self.meddling:
                for key, result in _results(news.rounds).items():
                    assert self.results.setdefault(key, result) == result, "a result changed"

    def calm_down(self, step):
        for client in self.world.clients:
            if client.online and client.room and not client.room.tournament and step > 250:
                client.send(requests.Leave())
        directors = [one for server in self.servers() for one in server.tournaments]
        begun = [one for one in directors if one.state in ("playing", "interval")]
        for director in begun:
            director.saved.paused = False
            for runner in director.heats.values():
                runner.stop_waiting()
        return super().calm_down(step) and not begun

    def check_archive(self):
        super().check_archive()
        table = self.world.storage.tournaments
        saved = next((one for one, _ in table.read(table.all()) if one.id == self.number), None)
        rounds = saved.contest.rounds if saved else []
        assert self.results.items() <= _results(rounds).items(), "a heat's result was lost"
        heats = [heat for played in rounds for heat in played.heats if heat.match]
        assert len({heat.match for heat in heats}) == len(heats), "a match counted twice"
        for heat in (heat for heat in heats if not heat.corrected):
            index = ReplayIndex(replay := self.world.replay(heat.match))
            verify(index, timeline := index.timeline())
            scores = dict(zip(replay.header.names, timeline.outcome().scores, strict=True))
            for one, mark in zip(heat.entrants, heat.marks, strict=True):
                name = saved.entrants[one].name
                assert not mark or mark.points == scores[name].points, "a score went astray"


def _results(rounds):
    return {
        (number, place): (heat.match, heat.marks)
        for number, played in enumerate(rounds)
        for place, heat in enumerate(played.heats)
        if heat.marks is not None
    }
