"""The `zedcade` command."""

import argparse
import logging
import os
import secrets
import subprocess
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from client.recipes import game_names, game_or_file, make_recipe
from shared import VERSION, files
from shared.command_line import Parser, run_command, whole_number
from shared.errors import Refused
from shared.goal import Goal
from shared.simulation import TICKS_PER_SECOND
from shared.teaching.lesson import Topic
from shared.tournament.contest import ENTRANTS_MAX
from shared.wire.links import ServerAddress, link_in, server_address

FRAMES_DEFAULT = 10 * TICKS_PER_SECOND
FRAMES_UNTIL_READY = 600 * TICKS_PER_SECOND

# Each command imports what it needs: the headless ones must work without OpenGL, and
# `run` starts sooner without Twisted.


def _title(arguments: argparse.Namespace) -> None:
    from client.window import launch

    try:
        launch.title()
    except launch.NoDisplay as error:
        print(f"zedcade: {error}. Hosting without a window; Ctrl-C stops.", file=sys.stderr)
        command = [sys.executable, "-P", "-m", "lobby"]
        if os.name != "nt":
            os.execv(sys.executable, command)  # So that signals reach the server itself.
        sys.exit(subprocess.call(command))


def _join(arguments: argparse.Namespace) -> None:
    from client.window import launch

    watch = arguments.command == "watch"
    launch.join(server_address(arguments.address), arguments.room, arguments.name, watch)


def _rooms(arguments: argparse.Namespace) -> None:
    from client.headless.rooms import list_rooms

    list_rooms(server_address(arguments.address), arguments.json, arguments.trust_new_certificate)


def _servers(arguments: argparse.Namespace) -> None:
    from client.headless.servers import list_servers

    list_servers(arguments.wait, arguments.json)


def _replay(arguments: argparse.Namespace) -> None:
    for flag, needed in ("json", "verify"), ("start", "gif"), ("length", "gif"):
        if getattr(arguments, flag) and not getattr(arguments, needed):
            raise Refused(f"--{flag} needs --{needed}")
    if not (arguments.verify or arguments.gif):
        from client.window import launch

        launch.replay(arguments.file)
        return
    from client.headless.replay import export_gif, verify_file

    if arguments.verify:
        verify_file(arguments.file, arguments.json)
    if arguments.gif:
        export_gif(arguments.file, arguments.gif, arguments.start, arguments.length)


def _run(arguments: argparse.Namespace) -> None:
    headless, seed = arguments.headless, arguments.seed
    for flag in "frames", "until_ready", "keys", "screenshot", "tape", "insert", "json":
        if not headless and getattr(arguments, flag) not in (None, False):
            raise Refused(f"--{flag.replace('_', '-')} needs --headless")
    if seed is None:
        seed = 0 if headless else secrets.randbits(63)
    source = game_or_file(arguments.source)
    recipe, title = make_recipe(
        source,
        arguments.option,
        others=arguments.others,
        rom=arguments.rom,
        profile=arguments.profile,
        seed=seed,
        offline=True,
        until_ready=arguments.until_ready,
    )
    if not headless:
        from client.window import launch

        launch.run(recipe, title)
        return
    from client.headless.run import run_headless

    frames, until_ready = arguments.frames, arguments.until_ready
    if frames is None:
        frames = FRAMES_UNTIL_READY if until_ready else FRAMES_DEFAULT
    run_headless(
        recipe,
        frames,
        until_ready,
        arguments.keys,
        arguments.screenshot,
        arguments.json,
        arguments.tape,
        arguments.insert or (),
    )


def _build(arguments: argparse.Namespace) -> None:
    from client.headless.build import build

    build()


def _profile(arguments: argparse.Namespace) -> None:
    from client.headless.teach import teach

    recipe, title = make_recipe(game_or_file(arguments.file), arguments.option, rom=arguments.rom)
    typed: dict[Topic, Sequence[str]] = {"score": arguments.score, "lives": arguments.lives}
    goal = Goal("lowest" if arguments.lowest else "highest")
    goal = Goal("fastest", arguments.target) if arguments.target else goal
    profile = teach(recipe, title, arguments.keys, typed, arguments.over, arguments.start, goal)
    files.write(arguments.out, profile.written())
    print(f"Wrote {arguments.out}")


def _tournament_bots(arguments: argparse.Namespace, server: ServerAddress) -> None:
    from client import plans
    from client.headless.bot import BotOptions
    from client.headless.tournament import run_tournament

    for flag in "mode", "option", "rom", "profile", "spectators", "ticks", "room_password":
        if getattr(arguments, flag):
            raise Refused(f"--{flag.replace('_', '-')} is for a single match, not a tournament")
    least = 2 if arguments.tournament else 1
    seats = least if arguments.seats is None else arguments.seats
    if not least <= seats <= ENTRANTS_MAX:
        raise Refused(f"--seats must be from {least} to {ENTRANTS_MAX} for a tournament")
    target = arguments.tournament and plans.prepare(plans.read(arguments.tournament))
    fast, trust_new = arguments.fast, arguments.trust_new_certificate
    options = BotOptions(server, seats, 0, None, fast, trust_new, pictures=arguments.pictures)
    run_tournament(options, target or arguments.enter, arguments.json)


def _bot(arguments: argparse.Namespace) -> None:
    from client.headless.bot import BotOptions, run_bots

    server, seats, target = server_address(arguments.address), arguments.seats, arguments.room
    if arguments.tournament or arguments.enter is not None:
        _tournament_bots(arguments, server)
        return
    if target is arguments.file is arguments.game is None:
        if not link_in(server).room:
            raise Refused(
                "give --game, --file or --room (or a link to one), --tournament or --enter"
            )
        target = str(link_in(server).room)
    if target is None:
        source, *others = arguments.file or [arguments.game.lower()]
        target = make_recipe(
            source,
            arguments.option,
            others=others,
            rom=arguments.rom,
            profile=arguments.profile,
            mode=arguments.mode,
            seats=seats,
        )
        seats = target[0].seats
    elif arguments.option or arguments.mode or arguments.rom or arguments.profile:
        raise Refused("--mode, --option, --rom and --profile are for a new room, not for --room")
    elif seats is None:
        seats = 1
    if arguments.matches > 1 and arguments.ticks is not None:
        raise Refused("--ticks leaves a match unfinished, so it cannot go with --matches")
    if seats + arguments.spectators == 0:
        raise Refused("with --seats 0 there must be --spectators")
    options = BotOptions(
        server,
        seats,
        arguments.spectators,
        arguments.ticks,
        arguments.fast,
        arguments.trust_new_certificate,
        arguments.room_password,
        arguments.pictures,
        arguments.matches,
    )
    run_bots(options, target, arguments.json)


def _parser() -> Parser:
    parser = Parser(
        prog="zedcade", description="Play 8-bit games together. With no command, opens the window."
    )
    parser.add_argument("--version", action="version", version=VERSION)
    parser.set_defaults(action=_title)
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")
    count = whole_number(0, 10**9)

    remote = Parser(add_help=False)
    remote.add_argument(
        "address", metavar="ADDRESS", help="HOST[:PORT], a URL, or an invitation in quotes"
    )
    printing = Parser(add_help=False)
    printing.add_argument("--json", action="store_true", help="print JSON")
    trusting = Parser(add_help=False)
    trusting.add_argument(
        "--trust-new-certificate", action="store_true", help="accept that the server's has changed"
    )
    tuning = Parser(add_help=False)
    tuning.add_argument(
        "--option", action="append", default=[], metavar="KEY=VALUE", help="may be repeated"
    )
    tuning.add_argument("--rom", type=Path, metavar="FILE", help="your own VZ200 ROM")
    scoring = Parser(add_help=False)
    scoring.add_argument("--profile", type=Path, metavar="FILE", help="keep a program's score")

    for name, summary in ("join", "open a server's lobby"), ("watch", "watch a room"):
        join = commands.add_parser(name, parents=[remote], help=summary)
        join.set_defaults(action=_join)
        join.add_argument("--room", metavar="R", help="a room's id or name")
        join.add_argument("--name", metavar="N", help="your name")

    servers = commands.add_parser("servers", parents=[printing], help="list servers on the LAN")
    servers.set_defaults(action=_servers)
    servers.add_argument(
        "--wait", type=whole_number(1, 60), default=3, metavar="S", help="seconds (default 3)"
    )

    rooms = commands.add_parser("rooms", parents=[remote, printing, trusting], help="list rooms")
    rooms.set_defaults(action=_rooms)

    run = commands.add_parser("run", parents=[tuning, scoring, printing], help="play offline")
    run.set_defaults(action=_run)
    add = run.add_argument
    add("source", metavar="GAME|FILE", help=", ".join(game_names()))
    add("others", nargs="*", type=Path, metavar="FILE", help="its other sides, parts or disks")
    add("--seed", type=whole_number(0, 10**18 - 1), metavar="N", help="0 by default if headless")
    add = run.add_argument_group("without a window").add_argument
    add("--headless", action="store_true", help="as fast as possible; --json and these need it")
    add("--frames", type=count, metavar="N", help=f"stop after N (default {FRAMES_DEFAULT})")
    add("--until-ready", action="store_true", help="stop once the VZ has printed READY")
    add("--keys", type=Path, metavar="FILE", help="a JSON list of [first_frame, last_frame, key]")
    add("--screenshot", type=Path, metavar="PNG", help="save the last picture")
    add("--tape", type=Path, metavar="FILE", help="a .tap or .cas to load from and save to")
    add("--insert", action="append", metavar="FRAME=FILE", help="put in another tape or disk then")

    build = commands.add_parser("build", help="compile the machines' processors, if they need it")
    build.set_defaults(action=_build)

    profile = commands.add_parser("profile", parents=[tuning], help="find a program's score")
    profile.set_defaults(action=_profile)
    add, many = profile.add_argument, partial(profile.add_argument, action="extend", nargs="+")
    add("file", metavar="FILE")
    add("--keys", type=Path, metavar="FILE", help="as for run")
    many("--score", required=True, metavar="FRAME=VALUE", help="as shown after so many frames")
    many("--lives", default=[], metavar="FRAME=VALUE")
    many("--over", default=[], type=count, metavar="FRAME", help="a game has just ended")
    add("--start", type=count, metavar="FRAME", help="where races begin")
    goal = profile.add_mutually_exclusive_group().add_argument
    goal("--lowest", action="store_true", help="the lowest score wins")
    goal("--target", type=whole_number(1, 10**12 - 1), metavar="N", help="the fastest to N wins")
    add("--out", type=Path, required=True, metavar="PROFILE")

    bot = commands.add_parser(
        "bot",
        parents=[remote, tuning, scoring, printing, trusting],
        help="play a match or a tournament with bots",
    )
    bot.set_defaults(action=_bot)
    what = bot.add_mutually_exclusive_group()
    what.add_argument("--game", help="make a room for this game")
    what.add_argument(
        "--file",
        type=Path,
        action="append",
        help="make a room for this program; repeat it for other sides",
    )
    what.add_argument("--room", metavar="R", help="join the room of this id or name")
    what.add_argument("--tournament", type=Path, metavar="PLAN", help="organise it, and play it")
    what.add_argument("--enter", metavar="T", help="enter the tournament of this id or name")
    add = bot.add_argument
    add("--mode", choices=("shared", "race"))
    add("--seats", type=whole_number(0, 99), metavar="N", help="players (default: the fewest)")
    add("--spectators", type=whole_number(0, 1000), default=0, metavar="N")
    add("--matches", type=whole_number(1, 10**6), default=1, metavar="N", help="stay for N")
    add("--ticks", type=count, metavar="N", help="stop after N steps")
    add("--fast", action="store_true", help="no thinking time, animation or countdown")
    add("--room-password", default="", metavar="P")
    add("--pictures", action="store_true", help="take pictures and sound, as a browser does")

    replay = commands.add_parser("replay", parents=[printing], help="play a replay")
    replay.set_defaults(action=_replay)
    add = replay.add_argument
    add("file", type=Path, metavar="FILE", help="a .zcr file")
    add("--verify", action="store_true", help="simulate it again, and check digests and outcome")
    add("--gif", type=Path, metavar="FILE", help="save a clip")
    add("--start", type=count, default=0, metavar="S", help="seconds before the clip")
    add("--length", type=whole_number(1, 600), metavar="S", help="its seconds (default 20)")
    return parser


def main() -> None:
    arguments = _parser().parse_args()
    logging.basicConfig(level=logging.WARNING, format="zedcade: %(message)s")
    sys.exit(run_command("zedcade", lambda: arguments.action(arguments)))
