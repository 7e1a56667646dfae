"""The `zedcade-server` command."""

import argparse
import ipaddress
import logging
import os
import socket
import sys
import time
from pathlib import Path
from typing import Any

from twisted.logger import STDLibLogObserver, globalLogBeginner

from lobby.certificate import load_certificate
from lobby.hub import Hub
from lobby.network import serve
from shared import VERSION
from shared.command_line import Parser, run_command, whole_number
from shared.errors import Refused
from shared.files import data_folder
from shared.wire.address import DEFAULT_PORT, Address, local_only, own_addresses
from shared.wire.text import TITLE_MAX, checked

log = logging.getLogger(__name__)


def _parser() -> Parser:
    parser = Parser(
        prog="zedcade-server",
        description="Host a Zedcade lobby. Set ZEDCADE_PASSWORD to ask players for a password.",
    )
    add = parser.add_argument
    add("--version", action="version", version=VERSION)
    add("--host", default="", help="the address to listen on (default: all)")
    add("--port", type=whole_number(0, 65535), default=DEFAULT_PORT, help="0 picks a free one")
    add("--name", help="the server's name (default: this computer's)")
    add("--data-dir", type=Path, metavar="DIR", help="for the certificate and the library")
    return parser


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


def _run(arguments: argparse.Namespace) -> None:
    from twisted.internet import reactor as installed

    reactor: Any = installed
    reactor.seconds = time.monotonic  # Timers on the wall clock stall when it is set back.
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("twisted").setLevel(logging.WARNING)
    observer: Any = STDLibLogObserver()
    globalLogBeginner.beginLoggingTo([observer], redirectStandardIO=False)

    name = checked(arguments.name or socket.gethostname()[:TITLE_MAX], "the name", TITLE_MAX)
    folder = arguments.data_dir or data_folder() / "server"
    where = Address(_host(arguments.host), arguments.port)
    certificate = load_certificate(folder)
    hub = Hub(name, os.environ.get("ZEDCADE_PASSWORD", ""), library=folder / "library")
    address = serve(reactor, hub, certificate, where)
    print(f"listening on {address}", flush=True)
    hosts = [address.host] if where.host else own_addresses()
    log.info("friends join with: %s", " or ".join(str(Address(h, address.port)) for h in hosts))
    log.info("certificate %s", certificate.digest("sha256").decode().replace(":", "").lower())
    log.info("programs in %s are offered to players", folder / "library")
    reactor.run()


def main() -> None:
    arguments = _parser().parse_args()
    sys.exit(run_command("zedcade-server", lambda: _run(arguments)))
