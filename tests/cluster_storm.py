"""The storm with three servers. They die, freeze and are drained, and what they share fails."""

from functools import partial

from shared.errors import Refused
from tests.cluster import Cluster
from tests.storm import Storm
from tests.tournament_storm import TournamentStorm


class ClusterStorm(Storm):
    WORLD, STORM_S = partial(Cluster, servers=3), 20

    def __init__(self, seed, folder):
        super().__init__(seed, folder)
        self.due = {}  # By node: when it starts again, or wakes.
        self.running_matches = set()

    def arrive(self, name):
        super().arrive(name, at=self.dice.choice(self.world.nodes).address)

    def servers(self):
        """Those that the others have not given up, whether or not they know it yet."""
        nodes, enrolled = self.world.running_nodes, self.world.enrolled()
        return [node.server for node in nodes if node.server.peers.id in enrolled]

    def all_stored(self):
        nodes = self.world.running_nodes
        return not any(node.disk_stalled or node.disk.trouble for node in nodes)

    def mishap(self):
        dice, world = self.dice, self.world
        node = dice.choice(world.nodes)
        kinds = ["kill", "freeze", "drain", "broker", "forget", "apart", "database", "answer"]
        match dice.choice([*kinds, "stall", *[""] * 10]):
            case "kill" if node.server:
                node.kill()
                self.due[node] = world.now + dice.uniform(0, 12)
            case "freeze" if node.server:
                node.freeze()
                self.due[node] = world.now + dice.uniform(0, 14)
            case "drain" if node in world.running_nodes and not node.frozen:
                try:
                    node.server.drain(world.now)
                except Refused:
                    return
            case "broker":
                world.broker_down = True
            case "forget":
                world.restart_broker()
            case "apart":
                node.cut_off = True
            case "database":
                world.database_down = True
            case "answer":
                world.lost_answers = 1
            case "stall":
                node.disk_stalled = True
            case "":
                kinds = ["cut", "half", "stall", "hang", "crash", *["mend"] * 4]
                self.befall(dice.choice(world.clients), dice.choice(kinds))

    def mend(self):
        super().mend()
        self.world.broker_down = self.world.database_down = False
        for node in self.world.nodes:
            node.cut_off, node.disk_stalled = False, node.frozen

    def restart(self, stormy):
        world = self.world
        for node in world.nodes:
            if node.server and (node.server.given_up or node.server.handed_over):
                world.step()  # For its last words to leave.
                self.note_progress()
                node.kill()
            if world.now >= self.due.get(node, 0):
                if node.frozen:
                    node.freeze(False)
                elif not (node.server or world.database_down or world.lost_answers):
                    node.start()
        world.lost_answers *= bool(world.running_nodes)

    def check(self):
        super().check()
        rooms = self.rooms()
        assert len(rooms) == len({room.id for room in rooms}), "a room is on two servers"
        matches = [room.series.match for room in rooms if room.series.match]
        assert len(matches) == len({one.id for one in matches}), "a match is on two servers"
        for match in matches:
            if match not in self.running_matches and match.timeline.tick:
                self.check_orders(match)
        self.running_matches = set(matches)

    def calm_down(self, step):
        world = self.world
        alive = len(self.servers()) == len(world.enrolled()) == 3  # The dead have been given up.
        whole = alive and not any(node.frozen for node in world.nodes)
        settled = whole and all(server.peers.settled for server in self.servers())
        return super().calm_down(step) and settled and self.all_stored()

    def check_archive(self):
        super().check_archive()
        world = self.world
        for _ in range(10):  # Rooms may still be changing by themselves.
            world.run(0.5)
            stored = {row[0] for row in world.storage.changes.database.rows("SELECT id FROM rooms")}
            lists = [
                (s.directory.people.all, s.directory.rooms.all, s.boards()) for s in self.servers()
            ]
            if (whole := {room.id for room in self.rooms()} == stored) and lists.count(
                lists[0]
            ) == 3:
                return
        assert whole, "a room was lost"
        raise AssertionError(f"the servers disagree: {lists}")


class ClusterTournamentStorm(ClusterStorm, TournamentStorm):
    pass
