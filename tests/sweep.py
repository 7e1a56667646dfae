"""Tries every program in a folder: `python -m tests.sweep FOLDER [--list] [--ticks N]`.

It prints by kind how many files open, start and are refused, and why. Files with the same content
count once. A file that asks a question is given the first answer.
"""

import argparse
import hashlib
import re
from collections import Counter, defaultdict
from contextlib import closing
from pathlib import Path

from shared import catalogue
from shared.errors import ZedcadeError
from shared.programs import ENDINGS, SeveralPrograms, WhichMachine, read_file, reading, recognise
from shared.programs.formats import FORMATS

# A folder's texts are mostly prose, so a listing is tried only if it is called .bas.
TRIED = {end for one in FORMATS for end in one.endings}.union(ENDINGS) - {".txt"}
TICKS = 150
LOADING_TICKS_MAX = 5000
OPENS, STARTS, REFUSED = "opens", "starts", "refused"

_SPECTRUM_REPORT = re.compile(r"^[1-8A-CE-Ra-p] (\S.*?), \d+:\d+")
_VZ_ERROR = re.compile(r"^\?[A-Z/' ]+(?:ERROR|NOT FOUND)")


def kind_of(data):
    found = next(reading.matching(FORMATS, reading.File(data)), None)
    return found.name if found else "unknown"


def first_program(data, name, machine=None, member=None):
    try:
        return recognise(data, name, machine, member)
    except SeveralPrograms as error:
        if member == error.members[0]:
            raise
        return first_program(data, name, machine, error.members[0])
    except WhichMachine:
        return first_program(data, name, "vz200", member)


def trouble(program, ticks):
    """Why it has not started, once it has loaded and run so long: a notice, or BASIC's error."""
    game = catalogue.find(program.game)
    with closing(game.create(game.recipe(content=program.content))) as machine:
        left = ticks
        for _ in range(LOADING_TICKS_MAX + ticks):
            machine.step([0])
            if not (left := ticks if machine.loading() else left - 1):
                break
        pattern = _VZ_ERROR if program.game == "vz200" else _SPECTRUM_REPORT
        rows = machine.report()["screen"] if machine.program_over() else ()
        error = any(map(pattern.search, rows))
        return machine.notice() or ("BASIC reports an error" if error else "")


def verdict(data, name, ticks):
    try:
        why = trouble(first_program(data, name), ticks)
    except ZedcadeError as error:
        return REFUSED, str(error).rpartition(f"{name[-80:]}: ")[2]
    return OPENS if why else STARTS, why


def general(why):
    """Without the names and numbers, so that like causes are counted together."""
    why = re.sub(r"^.*\.\w{1,4}: ", "", why)
    return re.sub(r'"[^"]*"|\b(?=[0-9A-F,]*\d)[0-9A-F,]*[0-9A-F]\b(?![+K-])', "_", why)[:110]


def sweep(folder, ticks=TICKS):
    """Each distinct file's path, kind, verdict and cause."""
    seen = set()
    for path in sorted(folder.rglob("*")):
        if path.suffix.lower() not in TRIED or not path.is_file():
            continue
        try:
            data = read_file(path)
        except ZedcadeError as error:
            yield path, "unread", REFUSED, str(error).removeprefix(path.name).strip()
            continue
        if (key := hashlib.sha256(data).digest()) not in seen:
            seen.add(key)
            yield path, kind_of(data), *verdict(data, path.name, ticks)


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m tests.sweep", description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--list", action="store_true", help="name each file that does not start")
    parser.add_argument("--ticks", type=int, default=TICKS, help="to run after loading")
    asked = parser.parse_args(arguments)
    if not asked.folder.is_dir() or asked.ticks < 1:
        parser.error("give a folder, and at least one tick")
    counts, causes = defaultdict(Counter), defaultdict(Counter)
    for path, kind, result, why in sweep(asked.folder, asked.ticks):
        counts[kind][result] += 1
        if why:
            causes[kind][result, general(why)] += 1
            if asked.list:
                print(f"{ascii(str(path.relative_to(asked.folder)))[1:-1]}: {result}: {why}")
    print(f"{'Kind':26}{'Files':>7}{'Open':>7}{'Start':>7}{'Refused':>9}")
    kinds = sorted(counts.items(), key=lambda item: -item[1].total())
    for kind, count in [*kinds, ("all", sum(counts.values(), Counter()))]:
        opened = count[OPENS] + count[STARTS]
        print(f"{kind:26}{count.total():7}{opened:7}{count[STARTS]:7}{count[REFUSED]:9}")
        for (result, why), times in causes[kind].most_common():
            print(f"  {times:5} {'refused' if result == REFUSED else 'do not start'}: {why}")


if __name__ == "__main__":
    main()
