"""Each test that has a world runs on both databases, unless it is about the data folder's files."""

from functools import partial

import pytest


def pytest_generate_tests(metafunc):
    if "database" in metafunc.fixturenames:
        of_files = metafunc.definition.get_closest_marker("data_folder")
        kinds = ["sqlite"] if of_files else ["sqlite", "postgres"]
        metafunc.parametrize("database", kinds, indirect=True)


@pytest.fixture
def database(request):
    if request.param == "sqlite":
        return lambda: {}
    server = request.getfixturevalue("postgres")
    from lobby.storage.postgres import PostgresDatabase

    return lambda: {"database": partial(PostgresDatabase, server.fresh())}
