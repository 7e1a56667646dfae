import os

import pytest
from hypothesis import settings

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
