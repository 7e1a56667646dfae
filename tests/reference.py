"""Manuals and recordings that lie beside the project, where there are any."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT.parent / "shared"

needs_reference = pytest.mark.skipif(
    not (REFERENCE / "manuals").is_dir(), reason="the reference folder ../shared is not here"
)
