"""The `zedcade-server` command."""

import argparse
import gc
import ipaddress
import logging
import os
import socket
import sys
import time
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any, get_args

from msgspec import structs
from twisted.logger import STDLibLogObserver, globalLogBeginner

from lobby.access.admission import ServerKeys
from lobby.access.host_key import load_host_key
from lobby.admin.actions import ACTIONS
from lobby.admin.command import OWN_ACTIONS, administer
from lobby.admin.control import serve_admin
from lobby.admin.requests import serve_hosts
from lobby.cluster.broker import Broker
from lobby.cluster.joining import check_same_broker
from lobby.config import DEFAULT_WEB_PORT, FILE_NAME, Allow, Config, read_config, with_flags
from lobby.net.announce import announce
from lobby.net.certificate import load_certificate, share_certificate
from lobby.net.internet import Internet
from lobby.net.ports import serve
from lobby.net.tls import TlsFactory
from lobby.programs.sandbox import Sandbox
from lobby.rooms.load import LoadMonitor
from lobby.service.server import LobbyServer
from lobby.storage.disk import DiskWorker
from lobby.storage.folder import Storage, shared_database
from lobby.storage.library import Library
from lobby.storage.roster import Roster
from lobby.web import serve_web
from shared import VERSION, ready_file, system
from shared.command_line import Parser, run_command, whole_number
from shared.errors import Refused
from shared.files import data_folder
from shared.text import TITLE_MAX, checked
from shared.wire.address import DEFAULT_PORT, Address, local_only, own_addresses
from shared.wire.links import PageLink, Site
from shared.wire.records import Server

log = logging.getLogger(__name__)

FILES_SPARE = 300  # For browsers and the database.
STOP_FILE_EVERY_S = 0.1


def _parser() -> Parser:
    # Nothing has a default here, so that only what was typed overrides the configuration.
    places = Parser(add_help=False, argument_default=argparse.SUPPRESS)
    places.add_argument("--data-dir", metavar="DIR", help="where the server keeps everything")
    places.add_argument("--config", metavar="FILE", help=f"default: {FILE_NAME} in the data folder")
    places.add_argument("--database", metavar="URL", help="PostgreSQL, for several servers")
    parser = Parser(
        prog="zedcade-server",
        description="Host a Zedcade lobby. Set ZEDCADE_PASSWORD to ask players for a password.",
        parents=[places],
        argument_default=argparse.SUPPRESS,
    )
    add, port = parser.add_argument, whole_number(0, 65535)
    add("--version", action="version", version=VERSION)
    add("--host", metavar="H", help="the address to listen on (default: all)")
    add("--port", type=port, help=f"default {DEFAULT_PORT}; 0 picks a free one")
    add("--web-port", type=port, metavar="PORT", help=f"for browsers (default {DEFAULT_WEB_PORT})")
    add("--name", metavar="N", help="the server's name (default: this computer's)")
    add("--ready-file", type=Path, metavar="FILE", help="written once ready; FILE.stop stops it")
    add("--no-announce", dest="announce", action="store_false", help="stay off the LAN's lists")
    add("--internet", action="store_true", help="ask the router to let the internet in")
    add("--public-url", metavar="URL", help="a proxy's or tunnel's address, for the links")
    add("--proxy", dest="proxies", action="append", metavar="ADDRESS", help="believe its headers")
    add("--allow", choices=get_args(Allow), help="default: invited, once open to the internet")
    add("--exempt", action="append", metavar="ADDRESS", help="free it of the limits by address")
    add("--redis", metavar="URL", help="with --database, be one of a lobby's several servers")
    add("--advertise", metavar="HOST:PORT", help="where the other servers send players")

    commands = parser.add_subparsers(metavar="COMMAND")
    admin = commands.add_parser("admin", parents=[places], help="manage a server on this computer")
    actions = admin.add_subparsers(dest="action", metavar="ACTION", required=True)
    described = {name: (action.argument, action.help) for name, action in ACTIONS.items()}
    for name, (argument, summary) in (described | OWN_ACTIONS).items():
        action = actions.add_parser(name, parents=[places], help=summary)
        action.set_defaults(argument="")
        if argument:
            optional: dict[str, Any] = {"nargs": "?", "default": ""} if "[" in argument else {}
            action.add_argument("argument", metavar=argument.strip("[]"), **optional)
    return parser


def _configuration(typed: dict[str, Any]) -> tuple[Config, Path]:
    folder = Path(typed.get("data_dir") or data_folder() / "server")
    path = Path(typed.get("config") or folder / FILE_NAME)
    config = read_config(path) if "config" in typed or os.path.exists(path) else Config()  # noqa: PTH110
    config = with_flags(config, typed)
    return config, Path(config.data_dir or folder)


def _host(asked: str) -> str:
    if not local_only():
        return asked
    if asked in ("", "0.0.0.0", "localhost"):
        return "127.0.0.1"
    if asked == "::":
        return "::1"
    try:
        if ipaddress.ip_address(asked).is_loopback:
            return asked
    except ValueError:
        pass
    raise Refused(f"ZEDCADE_LOCAL keeps the server on loopback, which {asked} is not")


def _serve_web(links: TlsFactory, host: str, config: Config) -> Address:
    """A web port that nobody asked for gives way to a free one, rather than stop the server."""
    serve_on = partial(serve_web, links, config)
    if config.web_port is not None:
        return serve_on(Address(host, config.web_port))
    try:
        usual = config.port not in (0, DEFAULT_WEB_PORT)
        return serve_on(Address(host, DEFAULT_WEB_PORT if usual else 0))
    except Refused:
        return serve_on(Address(host, 0))


def _stop_when_asked(reactor: Any, stop_file: Path) -> None:
    if stop_file.exists():
        reactor.callWhenRunning(reactor.stop)
    else:
        reactor.callLater(STOP_FILE_EVERY_S, _stop_when_asked, reactor, stop_file)


def _show(link: PageLink) -> None:
    link.qr().terminal(compact=True, border=2)
    print(f"To play from a phone, scan this or go to {link.address}", flush=True)


def _broker(url: str, fingerprint: str, roster: Roster, opened: ExitStack) -> Broker:
    from lobby.net.redis_broker import RedisBroker  # Most servers never need it.

    broker = opened.enter_context(closing(RedisBroker(url, fingerprint[:16])))
    check_same_broker(roster.writes, broker.has_any)
    return broker


def _reached(config: Config, public: Site | None, game: Address, web_port: int) -> Server:
    """Behind a public address, the game port is offered only if the host has advertised it."""
    if config.advertise:
        game = Address.parse(config.advertise)
    page = str(public or f"http://{Address(game.host, web_port)}/")
    return Server("" if public and not config.advertise else str(game), page)


def _serve(config: Config, folder: Path, ready: Path | None, opened: ExitStack) -> LobbyServer:
    from twisted.internet import reactor as installed

    reactor: Any = installed
    reactor.seconds = time.perf_counter  # Timers on the wall clock stall when it is set back.
    name = checked(config.name or socket.gethostname()[:TITLE_MAX], "the name", TITLE_MAX)
    password = os.environ.get("ZEDCADE_PASSWORD") or config.password
    library = Path(config.library or folder / "library")
    host = _host(config.host)
    limits, shared = config.limits, shared_database(config.database)
    storage = Storage(folder, DiskWorker(threaded=True), limits.replays_mib, shared=shared)
    opened.enter_context(closing(storage))
    pass_key = share_certificate(folder, storage.roster.secret) if shared else b""
    context, fingerprint = load_certificate(folder, bool(shared))
    broker = _broker(config.redis, fingerprint, storage.roster, opened) if shared else None
    if (
        possible := system.connections_possible(limits.connections, FILES_SPARE + limits.rooms)
    ) < limits.connections:
        limits = structs.replace(limits, connections=possible)
    programs = Library(library, folder / "shelf", DiskWorker(threaded=True))
    keys = ServerKeys(fingerprint, password, load_host_key(folder), pass_key)
    sandbox = Sandbox(DiskWorker(threaded=True))
    server = LobbyServer(
        name, keys, limits, storage, programs, sandbox, LoadMonitor(), broker=broker
    )
    links = TlsFactory(reactor, server, context)
    web = _serve_web(links, host, config)
    links.web_port = web.port
    address = serve(links, Address(host, config.port))
    reach = server.access.reach
    reach.allow = config.allow
    Internet(reactor, reach, web, folder).begin(config.internet)
    gc.freeze()  # Or every full collection would go through all the modules, and miss a tick.
    server.recover(time.perf_counter())
    serve_hosts(server, storage)
    serve_admin(reactor, folder, storage, server)
    if config.announce:
        announce(reactor, server, fingerprint, address)

    everywhere = address.host in ("0.0.0.0", "::")
    hosts = own_addresses() if everywhere else [address.host]
    reach.nearby = f"http://{Address(hosts[0], web.port)}/"
    server.reached = _reached(config, reach.configured, Address(hosts[0], address.port), web.port)
    print(f"listening on {address}\nwatch at {reach.nearby}", flush=True)
    if sys.stdout.isatty():  # An invitation must not find its way into a log.
        _show(server.access.host_link())
    log.info("friends join with: %s", " or ".join(str(Address(h, address.port)) for h in hosts))
    if reach.public:
        log.info("links lead to %s", reach.public)
    if reach.invited_only and not password:
        log.info("only the invited may come in: `zedcade-server admin invite` prints a link")
    if limits.connections < config.limits.connections:
        log.info("this system allows the server %d connections", limits.connections)
    log.info("certificate %s", fingerprint)
    where = shared.name if shared else folder
    log.info("data in %s; programs in %s are offered to players", where, library)
    if shared:
        reached = " or ".join(filter(None, structs.astuple(server.reached)))
        log.info(
            "this is server %d of its lobby, and players are sent to %s", server.peers.id, reached
        )
    if ready:
        ready_file.write(ready, str(address), folder, web.port)
        _stop_when_asked(reactor, ready_file.stop_file(ready))
    system.sharpen_timers()
    reactor.run()
    return server


def _run(typed: dict[str, Any]) -> None:
    config, folder = _configuration(typed)
    if "action" in typed:
        if answer := administer(folder, config.database, typed["action"], typed["argument"]):
            print(answer)
        return
    if bool(config.redis) != bool(config.database):
        raise Refused("several servers need both Redis and PostgreSQL: give --redis and --database")
    logging.basicConfig(
        level=config.log_level.upper(), format="%(asctime)s %(levelname)s %(message)s"
    )
    logging.getLogger("twisted").setLevel(logging.WARNING)
    observer: Any = STDLibLogObserver()
    globalLogBeginner.beginLoggingTo([observer], redirectStandardIO=False)
    with ExitStack() as opened:
        server = _serve(config, folder, typed.get("ready_file"), opened)
    if server.given_up:  # All that it holds in memory is out of date.
        log.info("starting afresh")
        os.execv(sys.executable, [sys.executable, *sys.orig_argv[1:]])
    log.info("stopped")


def main() -> None:
    typed = vars(_parser().parse_args())
    sys.exit(run_command("zedcade-server", lambda: _run(typed)))
