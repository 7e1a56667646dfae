"""Install Zedcade into `.venv` and run it. Needs only Python.

python start.py [ARGUMENTS]         zedcade
python start.py server [ARGUMENTS]  zedcade-server
python start.py test [ARGUMENTS]    the tests
"""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
WORKERS = ("-n", "3", "--dist", "worksteal")  # Many tests wait, so three suit two cores.
HOME = ROOT / ".venv"
PYTHON = HOME / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(extras: str) -> None:
    wanted = (ROOT / "pyproject.toml").read_bytes()
    stamp = HOME / f"installed{extras}"
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Installing into .venv; this takes a minute, once.", file=sys.stderr)
    if not any(HOME.glob("installed*")):
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    flags = ["--quiet", "--prefer-binary", "--editable"]
    command = [str(PYTHON), "-m", "pip", "install", *flags, f".{extras}"]
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit("Installing failed: see pip's message above.")
    # If this fails, it says so, and all but that machine works.
    subprocess.call([str(PYTHON), "-P", "-m", "client", "build"], stdout=sys.stderr)
    stamp.write_bytes(wanted)


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Zedcade needs Python 3.11 or newer.")
    if arguments[:1] == ["test"]:
        install("[test]")
        # The tests start hundreds of processes, and each would compile every module afresh.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        return subprocess.call([str(PYTHON), "-m", "pytest", *WORKERS, *arguments[1:]], cwd=ROOT)
    install("")
    if arguments[:1] == ["server"]:
        command = [str(PYTHON), "-P", "-m", "lobby", *arguments[1:]]
    else:
        command = [str(PYTHON), "-P", "-m", "client", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)  # So that signals reach Zedcade itself.
    return subprocess.call(command)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
