"""Several real servers of one lobby on the simulated network, with a broker in memory."""

import sqlite3
from contextlib import closing, contextmanager

from lobby.cluster.broker import LEASE_S, Broker, Leases, Listed, Received
from lobby.storage.database import Unreachable
from lobby.storage.sqlite import FILE_NAME, SqliteDatabase
from shared.wire.address import Address
from shared.wire.records import Server
from tests.world import Disk, World


class MemoryBroker(Broker):
    """As the one on Redis behaves. What is said while either end is cut off is lost."""

    def __init__(self, node):
        self.node, self.cluster = node, node.cluster
        self.own, self.inbox, self.in_step = {}, [], set()
        self.expires_at = self.leases_at = self.server = 0
        self.published = False

    @property
    def connected(self):
        return not (self.cluster.broker_down or self.node.cut_off)

    def others(self):
        return [node.broker for node in self.cluster.nodes if node.server and node is not self.node]

    def start(self, server):
        self.server = server
        self.cluster.brokers.append(self)

    def publish(self, entries):
        self.own = {name: data for name, data in (self.own | entries).items() if data is not None}
        fresh = self.published and self.expires_at > self.cluster.now
        self.published = self.connected and not self.cluster.broker_full
        if self.published:
            self.stored, self.expires_at = self.own, self.cluster.now + LEASE_S
            for other in self.others():
                if fresh and other.connected and self.server in other.in_step:
                    other.inbox.append(Listed(self.server, entries, False))
                else:
                    other.in_step.discard(self.server)

    def send(self, server, message):
        for other in self.others():
            if self.connected and other.connected and server in (None, other.server):
                other.catch_up()
                other.inbox.append(Received(self.server, message))

    def catch_up(self):
        holders = [one for one in self.cluster.brokers if one.expires_at > self.cluster.now]
        for one in holders:
            if one is not self and one.server not in self.in_step:
                self.in_step.add(one.server)
                self.inbox.append(Listed(one.server, one.stored, True))
        return frozenset(one.server for one in holders)

    def poll(self):
        if self.connected:
            holders = self.catch_up()
            if self.cluster.now - self.leases_at >= 1:
                self.leases_at = self.cluster.now
                self.inbox.append(Leases(holders))
        events, self.inbox = self.inbox, []
        return events


class SharedSqlite(SqliteDatabase):
    """It can be down, or lose its answer to a commit."""

    def __init__(self, cluster):
        self.cluster = None
        super().__init__(cluster.folder, durable=False)
        self.cluster = cluster

    def check(self):
        if self.cluster and self.cluster.database_down:
            raise Unreachable("the database is down")

    def execute(self, statement, values=()):
        if self.cluster and statement.startswith(("INSERT INTO servers", "DELETE FROM servers")):
            self.cluster._enrolled = None
        return super().execute(statement, values)

    def rows(self, query, *values):
        self.check()
        return super().rows(query, *values)

    @contextmanager
    def _atomically(self):
        self.check()
        with super()._atomically():
            yield
        if self.cluster.lost_answers and self.server:
            self.cluster.lost_answers -= 1
            raise Unreachable("the database is down")


class Node:
    def __init__(self, cluster, name):
        self.cluster, self.address = cluster, Address(f"{name}.test")
        self.disk_full = self.disk_stalled = self.frozen = self.cut_off = False
        self.server = None

    def start(self):
        cluster, self.broker, self.disk = self.cluster, MemoryBroker(self), Disk(self)
        folder, database = cluster.folder / self.address.host, cluster.database()
        self.storage, self.server = cluster.build(
            folder, self.disk, database or SharedSqlite(cluster), self.broker
        )
        self.server.reached = Server(str(self.address), f"http://{self.address.host}/")
        self.server.recover(cluster.now)

    def freeze(self, frozen=True):
        self.frozen = self.disk_stalled = frozen

    def kill(self):
        self.disk_stalled, self.disk.trouble = True, ""
        self.storage.close()
        for wire in self.cluster.wires:
            if wire.open and wire.server is self.server:
                wire.cut(server_notices=False)
        self.server = None
        self.freeze(False)


class Cluster(World):
    def __init__(self, folder, seed=0, servers=2, **settings):
        folder.mkdir(parents=True)
        self.broker_down = self.database_down = False
        self.broker_full = False  # It answers, but stores nothing.
        self.lost_answers, self.brokers, self._enrolled = 0, [], None
        self.nodes = [Node(self, name) for name in "abcdef"[:servers]]
        super().__init__(folder, seed, **settings)
        self.run(0.1)

    @property
    def running_nodes(self):
        return [node for node in self.nodes if node.server and not node.server.stopped]

    server = property(lambda self: next((node.server for node in self.running_nodes), None))
    storage = property(lambda self: self.running_nodes[0].storage)

    def start_server(self):
        for node in self.nodes:
            node.start()

    def server_at(self, address):
        return next((n.server for n in self.nodes if n.address == address), None)

    def is_frozen(self, server):
        return any(node.frozen for node in self.nodes if node.server is server)

    def node_of(self, client):
        return next(node for node in self.nodes if node.server is client.wire.server)

    def enrolled(self):
        if self._enrolled is None:
            with closing(sqlite3.connect(self.folder / FILE_NAME)) as db:
                self._enrolled = {row[0] for row in db.execute("SELECT id FROM servers")}
        return self._enrolled

    def restart_broker(self):
        for broker in self.brokers:
            broker.expires_at = 0

    def serve(self):
        for node in self.nodes:
            if node.server and not node.frozen:
                node.disk.work()
                node.server.advance(self.now)

    def connect(self, name, at=0, **how):
        return super().connect(name, at=self.nodes[at].address, **how)

    def running(self, client):
        return self.node_of(client).server.room(client.room.id).series.match

    def close(self):
        for node in self.nodes:
            if node.server:
                node.kill()
