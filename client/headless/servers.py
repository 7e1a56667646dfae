"""`zedcade servers`: who is hosting on the LAN."""

import json
import sys
import time

from client.headless.table import print_table
from client.net.discovery import ANSWER_S, Finder, Server
from shared.wire.address import local_only
from shared.wire.requests import PROTOCOL


def describe(server: Server) -> dict[str, object]:
    advert = server.advert
    return {
        "id": advert.id,
        "name": advert.name,
        "address": str(server.address),
        "addresses": list(map(str, server.addresses)),
        "reachable": server.answered is not None,
        "players": advert.players,
        "locked": advert.locked,
        "version": advert.version,
        "protocol": advert.protocol,
    }


def _row(server: Server) -> tuple[str, ...]:
    advert = server.advert
    notes = {
        "locked": advert.locked,
        "another protocol": advert.protocol != PROTOCOL,
        "no answer: check the host's firewall": not server.answered,
    }
    remarks = ", ".join(note for note, applies in notes.items() if applies)
    return advert.name, str(server.address), str(advert.players), advert.version, remarks


def list_servers(seconds: float, as_json: bool) -> None:
    finder = Finder()
    try:
        time.sleep(0 if local_only() else seconds)
        deadline = time.perf_counter() + 2 * ANSWER_S
        while not all(server.tried for server in finder.servers) and time.perf_counter() < deadline:
            time.sleep(0.05)
        servers, trouble = finder.servers, finder.lan.trouble
    finally:
        finder.close()
    if trouble:
        print(f"zedcade: {trouble}: join by address instead", file=sys.stderr)
    if as_json:
        print(json.dumps([describe(server) for server in servers]))
    elif servers:
        print_table([("NAME", "ADDRESS", "PLAYERS", "VERSION", ""), *map(_row, servers)])
    else:
        print("No servers were found nearby. To join one by its address: zedcade join ADDRESS")
