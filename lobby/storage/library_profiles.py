"""The profiles in the host's library. Any `.toml` file there may be one, whatever its name."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from shared import files
from shared.errors import ZedcadeError
from shared.profiles.profile import FILE_BYTES_MAX, Profile, read_profile

log = logging.getLogger(__name__)


class LibraryProfiles:
    def __init__(self) -> None:
        self.by_program: dict[str, Profile] = {}  # Replaced whole, so any thread may read it.
        self._read: dict[tuple[int, Path], Profile | None] = {}

    def refresh(self, paths: Iterable[Path]) -> None:
        """Of several for one program, the newest counts."""
        stamps = []
        for path in paths:
            with suppress(OSError):
                stamps.append((path.stat().st_mtime_ns, path))
        before = self._read
        self._read = {
            one: before[one] if one in before else _read(one[1]) for one in sorted(stamps)
        }
        self.by_program = {profile.program: profile for profile in self._read.values() if profile}


def _read(path: Path) -> Profile | None:
    try:
        return read_profile(files.read(path, FILE_BYTES_MAX), path.name)
    except ZedcadeError as error:
        log.warning("passing over a profile in the library: %s", error)
        return None
