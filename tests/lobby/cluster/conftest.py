import pytest

from tests.cluster import Cluster


@pytest.fixture
def make_cluster(make_world):
    return lambda **settings: make_world(Cluster, **settings)


@pytest.fixture
def cluster(make_cluster):
    return make_cluster()
