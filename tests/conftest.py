import os
import random
import secrets
from contextlib import closing

import pytest
from hypothesis import settings

from shared import catalogue
from tests.servers import Postgres, Redis
from tests.toys import BIDS, TALLY
from tests.world import World

os.environ["ZEDCADE_LOCAL"] = "1"
os.environ.pop("ZEDCADE_PASSWORD", None)

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps every test away from the user's own settings and data."""
    folder = tmp_path / "home"
    monkeypatch.setenv("ZEDCADE_HOME", str(folder))
    return folder


@pytest.fixture(autouse=True)
def same_luck(monkeypatch):
    """Games in this process draw the same seeds every time, so no test fails by bad luck."""
    monkeypatch.setattr(secrets, "randbits", random.Random(1).getrandbits)


@pytest.fixture
def toys(monkeypatch):
    monkeypatch.setattr(catalogue, "GAMES", (*catalogue.GAMES, TALLY, BIDS))


@pytest.fixture(scope="session")
def postgres():
    with closing(Postgres()) as server:
        yield server


@pytest.fixture
def redis():
    with closing(Redis()) as server:
        yield server


@pytest.fixture
def database():
    """Where a world keeps its data, in place of its folder."""
    return lambda: {}


@pytest.fixture
def make_world(toys, tmp_path, caplog, database):
    """Makes simulated worlds. A fault that their servers log unasked fails the test."""
    worlds = []

    def make(kind=World, **settings):
        worlds.append(kind(tmp_path / f"server-{len(worlds)}", **database(), **settings))
        return worlds[-1]

    make.faults_expected = False
    yield make
    for world in worlds:
        world.close()
    faults = [record.getMessage() for record in caplog.get_records("call") if record.exc_info]
    assert make.faults_expected or not faults


@pytest.fixture
def world(make_world):
    return make_world()
