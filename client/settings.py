"""The user's settings, in a commented TOML file that they may also edit themselves."""

import itertools
from pathlib import Path
from typing import Annotated, Any

import msgspec
import tomlkit
from tomlkit.exceptions import TOMLKitError

from shared import files
from shared.errors import BadData, ZedcadeError
from shared.simulation import OptionValue
from shared.wire.address import DEFAULT_PORT

VERSION = 1
RECENT_MAX = 8
_BYTES_MAX = 256 * 1024

_TEMPLATE = f"""\
# Zedcade's settings. The window changes these for you, and keeps your own comments.
version = {VERSION}

# What others see you as.
name = ""

# Loudness, from 0 to 100.
volume = 70
muted = false

# Dark lines across the picture, as on an old television.
scan_lines = false
full_screen = false

# The servers that you joined last, newest first, as "HOST:PORT" or a URL.
recent = []

# The port to try first when you host. 0 picks any free one.
port = {DEFAULT_PORT}

# Where the file picker opens.
folder = ""

[keys]
# Keys that you have changed, by action, such as: fire = ["SPACE", "LCTRL"]
# percy1 to percy4 are the sets for one keyboard: forward, reverse, left, right, fire, wait, undo.

[sticks]
# What the arrows work in each program: a joystick's name, or the program's own keys for up,
# down, left, right and fire.

[defaults]
# The options that each game starts with, such as: percy = {{ armour = 5 }}
"""


class Values(msgspec.Struct):
    name: str = ""
    volume: Annotated[int, msgspec.Meta(ge=0, le=100)] = 70
    muted: bool = False
    scan_lines: bool = False
    full_screen: bool = False
    recent: list[str] = []
    port: Annotated[int, msgspec.Meta(ge=0, le=65535)] = DEFAULT_PORT
    folder: str = ""
    keys: dict[str, list[str]] = {}  # Action to key names, only where they differ from the usual.
    sticks: dict[str, list[str]] = {}  # By program.
    defaults: dict[str, dict[str, OptionValue]] = {}  # By game.


class Settings(Values, dict=True):
    """Change the fields, then `save`. While `problem` is set, the file is left alone."""

    def __post_init__(self) -> None:
        self.path = files.settings_folder() / "settings.toml"
        self.problem = ""
        self._saved = _plain(Values())

    @classmethod
    def load(cls) -> "Settings":
        """Never fails: whatever cannot be read keeps its default, and `problem` says why."""
        settings = cls()
        try:
            stored = _read(settings.path).unwrap()
        except ZedcadeError as error:
            settings.problem = str(error)
            return settings
        known = Values.__struct_fields__
        # A later release may have added settings. In a file of our own, a strange one is a typo.
        later = isinstance(stored.get("version"), int) and stored["version"] > VERSION
        faults = []
        for key, value in stored.items():
            if key in known:
                try:
                    checked = msgspec.convert({key: value}, Values, strict=False)
                    setattr(settings, key, getattr(checked, key))
                except msgspec.ValidationError as error:
                    faults.append(f"{key} is wrong ({str(error).partition(' - at')[0].lower()})")
            elif key != "version" and not later:
                faults.append(f"there is no setting called {key[:40]!r}")
        if faults:
            settings.problem = f"in {settings.path}, {'; '.join(faults[:3])}"
        settings._saved = _plain(settings)
        return settings

    def save(self) -> None:
        """Write what has changed, keeping comments and whatever another window has saved."""
        now = _plain(self)
        if self.problem or now == self._saved:
            return
        document = _read(self.path)
        document.setdefault("version", VERSION)
        _merge(document, self._saved, now)
        files.write(self.path, tomlkit.dumps(document).encode(errors="replace"))
        self._saved = now

    def set_aside(self) -> Path:
        """Rename a damaged file, so that saving can start again. Returns where it went."""
        names = (self.path.with_name(f"settings-damaged-{n}.toml") for n in itertools.count(1))
        kept = next(name for name in names if not name.exists())
        try:
            self.path.rename(kept)
        except OSError as error:
            raise ZedcadeError(f"cannot rename {self.path}: {error.strerror}") from None
        self.problem = ""
        self._saved = _plain(Values())
        self.save()
        return kept

    def remember_server(self, address: str) -> None:
        self.recent = [address, *(old for old in self.recent if old != address)][:RECENT_MAX]


def _plain(values: Values) -> dict[str, Any]:
    plain: dict[str, Any] = msgspec.to_builtins(values)
    return plain


def _read(path: Path) -> tomlkit.TOMLDocument:
    text = files.read_text(path, _BYTES_MAX) if path.exists() else ""
    try:
        return tomlkit.parse(text if text.strip() else _TEMPLATE)
    except (TOMLKitError, ValueError, RecursionError) as error:
        raise BadData(f"{path} is not valid TOML: {str(error)[:200]}") from None


def _merge(table: Any, before: dict[str, Any], after: dict[str, Any]) -> None:
    for key in before.keys() - after.keys():
        table.pop(key, None)
    for key, value in after.items():
        if value == before.get(key):
            continue
        if isinstance(value, dict) and isinstance(table.get(key), dict):
            _merge(table[key], before.get(key, {}), value)
        else:
            table[key] = value
