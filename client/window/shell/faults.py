"""Our own mistakes: written down for a bug report, while the window carries on."""

import platform
import time
import traceback

from shared import VERSION, files
from shared.errors import ZedcadeError

_LOG_BYTES_MAX = 256 * 1024


class Faults:
    def __init__(self) -> None:
        self._told: dict[tuple[type, str, int | None], str] = {}

    def note(self, error: Exception) -> tuple[str, bool]:
        """What to tell the user, and whether it is news. Each kind of fault is logged once."""
        origin = traceback.extract_tb(error.__traceback__)[-1]
        kind = type(error), origin.filename, origin.lineno
        if new := kind not in self._told:
            self._told[kind] = (
                f"This is a bug in Zedcade ({type(error).__name__}). You can carry on, "
                f"but save anything that matters.\n\n{_log(error)}"
            )
        return self._told[kind], new


def _log(error: Exception) -> str:
    path = files.data_folder() / "faults.log"
    heading = f"{time.strftime('%Y-%m-%d %H:%M:%S')} Zedcade {VERSION} on {platform.platform()}"
    entry = f"{heading}\n{''.join(traceback.format_exception(error))}\n"
    try:
        earlier = files.read(path) if path.exists() else b""
        files.write(path, (earlier + entry.encode(errors="replace"))[-_LOG_BYTES_MAX:])
    except (ZedcadeError, OSError) as failure:
        return f"The details were not kept: {failure}."
    return f"For a bug report, the details are in {path}"
