"""`zedcade build`: compiles the machines' processors where their makers give no wheel.

The compiler is Zig's, from its wheel, and is thrown away afterwards. Nothing is put in place
until it has been seen to load.
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tarfile
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import skoolkit

from shared import system
from shared.errors import ZedcadeError, cause

COMPILER = "ziglang==0.15.2"


class Part(NamedTuple):
    what: str
    package: str
    version: str
    sha256: str  # Of its source.
    module: str
    command: tuple[str, ...]  # For Zig, from the top of its source.


_Z80 = Part(
    "the VZ200's processor",
    "z80",
    "1.2.0",
    "55631c306d731564a74bd4df00c51abec0d5d72a3afc3c039c7126d7c8cb924c",
    "_z80",
    ("c++", "-std=c++11", "-fno-exceptions", "-fno-rtti", "z80/_z80module.cpp"),
)
_SPECTRUM = Part(
    "the Spectrum's processor",
    "skoolkit",
    "10.1",
    "e71f0bac2bd38de1eacbb58650e95d43082351a1e9ecb8edecb11da112d02383",
    "ccmiosimulator",
    ("cc", "-DCONTENTION", "c/csimulator.c"),
)
PARTS = (
    _Z80,
    _SPECTRUM,
    _SPECTRUM._replace(
        what="the one that loads its tapes", module="csimulator", command=("cc", "c/csimulator.c")
    ),
)


def build() -> None:
    """Raises ZedcadeError, once it has built all that it can."""
    if not (missing := [part for part in PARTS if not _loads(part)]):
        return
    include = Path(sysconfig.get_path("include"))
    if not (include / "Python.h").exists():
        raise ZedcadeError(
            f"building needs Python's headers in {include}: install python3-dev, "
            "or your system's package like it, and run `zedcade build`"
        )
    failures = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        work = Path(scratch)
        _step("Fetching a compiler", ["-m", "pip", "install", "--target", "zig", COMPILER], work)
        for part in missing:
            try:
                _build(part, include, work)
            except (ZedcadeError, OSError) as error:
                failures.append(f"{part.what} was not built ({cause(error)})")
    if failures:
        raise ZedcadeError(f"{'; '.join(failures)}. All else works: `zedcade build` tries again")


def _loads(part: Part, cwd: Path | None = None) -> bool:
    command = [sys.executable, *["-P"] * (not cwd), "-c", f"import {part.package}.{part.module}"]
    return not subprocess.run(command, cwd=cwd, capture_output=True, check=False).returncode


def _build(part: Part, include: Path, work: Path) -> None:
    name = f"{part.package}-{part.version}"
    (work / "wanted.txt").write_text(f"{part.package}=={part.version} --hash=sha256:{part.sha256}")
    fetch = ["-m", "pip", "download", "--no-deps", "--no-binary", part.package, "-r", "wanted.txt"]
    _step(f"Fetching {part.what}", fetch, work)
    with tarfile.open(work / f"{name}.tar.gz") as source:
        source.extraction_filter = lambda member, _: member  # Its hash has been checked.
        source.extractall(work)
    built = Path(part.package, part.module + sysconfig.get_config_var("EXT_SUFFIX"))
    flags = ["-shared", "-O3", "-DNDEBUG", "-fwrapv", "-s", f"-I{include}", *system.linker_flags()]
    command = ["-m", "ziglang", *part.command, *flags, "-o", str(built)]
    _step(f"Building {part.what}, for a few minutes", command, work / name, work)
    if not _loads(part, work / name):
        raise ZedcadeError("what was built does not load")
    packages = Path(skoolkit.__file__).parents[1]
    if not (packages / part.package).exists():
        for file in (work / name / part.package).glob("*.py"):
            (packages / part.package).mkdir(exist_ok=True)
            shutil.copy(file, packages / part.package)
    shutil.copy(work / name / built, packages / built)


def _step(doing: str, arguments: list[str], cwd: Path, tools: Path | None = None) -> None:
    print(doing, end=" ", file=sys.stderr, flush=True)
    env = dict(os.environ)
    if tools:
        caches = dict.fromkeys(
            ("ZIG_GLOBAL_CACHE_DIR", "ZIG_LOCAL_CACHE_DIR"), str(tools / "cache")
        )
        env |= caches | {"PYTHONPATH": str(tools / "zig")}
    else:
        env["PIP_NO_CACHE_DIR"] = "1"
    with tempfile.TemporaryFile() as log:
        command = [sys.executable, *arguments]
        with subprocess.Popen(command, cwd=cwd, env=env, stdout=log, stderr=log) as child:
            while child.poll() is None:
                time.sleep(2)
                print(".", end="", file=sys.stderr, flush=True)
        print(file=sys.stderr)
        if child.returncode:
            log.seek(0)
            lines = log.read().decode(errors="replace").strip().splitlines()
            said = next((line for line in lines if "error" in line.lower()), "it did not say why")
            raise ZedcadeError(f"{doing.partition(',')[0].lower()} failed: {said.strip()[:300]}")
