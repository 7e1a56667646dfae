"""The recipes in deploy/, with real Caddy and real nginx under a test authority's certificate."""

import http.client
import os
import ssl
import time
from contextlib import ExitStack, closing

import pytest

from shared.wire.links import PageLink, Site
from tests.authority import Authority
from tests.internet.world import Internet, program
from tests.lobby.web.page import browsers
from tests.lobby.web.page.device import LAPTOP, Device
from tests.processes import Server, eventually, printed
from tests.reference import ROOT

SITE, FRIENDS, EVE = "203.0.113.1", "203.0.113.7", "203.0.113.66"
# A proxy's patience with a silent link is shortened to match. Try it with 600.
IDLE_S = int(os.environ.get("PROXY_IDLE_S", 3))
PATIENCE = f"{min(IDLE_S * 800, 60_000)}ms"


def caddy(internet, folder, port):
    """Each of these two returns its process, and a way to reload it."""
    recipe = (ROOT / "deploy" / "Caddyfile").read_text()
    options = (
        f"{{\nauto_https disable_certs\nservers {{\ntimeouts {{\nidle {PATIENCE}\n}}\n}}\n}}\n"
    )
    own = f"tls {folder}/fullchain.pem {folder}/privkey.pem\nlog\nreverse_proxy"
    (path := folder / "Caddyfile").write_text(options + recipe.replace("reverse_proxy", own))
    env = {"HOME": str(folder), "ZEDCADE_DOMAIN": SITE, "ZEDCADE_UPSTREAM": f"127.0.0.1:{port}"}
    run = program("caddy"), "run", "--config", path
    reload = program("caddy"), "reload", "--force", "--config", path
    process = internet.daemon("site", 443, folder / "proxy.log", *run, env=env)
    return process, lambda: internet.run("site", *reload, env=env)


def nginx(internet, folder, port):
    recipe = (ROOT / "deploy" / "nginx.conf").read_text().replace(":8049", f":{port}")
    recipe = recipe.replace("/etc/letsencrypt/live/games.example.org", str(folder))
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    (path := folder / "nginx.conf").write_text(
        f"daemon off; user root; pid {folder}/pid; worker_shutdown_timeout 100ms; events {{}}\n"
        f"http {{ access_log {folder}/proxy.log; proxy_read_timeout {PATIENCE};\n"
        f"{''.join(f'{kind}_temp_path {folder}/{kind};' for kind in kinds)}\n{recipe}}}"
    )
    command = program("nginx"), "-e", "stderr", "-c", path
    process = internet.daemon("site", 443, folder / "proxy.log", *command)
    return process, lambda: internet.run("site", *command, "-s", "reload")


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    with Internet(folder := tmp_path_factory.mktemp("town")) as internet:
        for name, address in ("site", SITE), ("friends", FRIENDS), ("eve", EVE):
            internet.computer(name, f"{address}/24")
        with internet.inside("friends"):
            browser = browsers.chromium(SITE)
        yield internet, browser, Authority(folder)
        with internet.inside("friends"):
            browser.quit()


@pytest.mark.parametrize(("proxy", "path"), [(caddy, "/"), (nginx, "/play/")])
def test_a_window_and_a_browser_play_through_a_proxy(town, windows, tmp_path, proxy, path):
    internet, browser, authority = town

    def status(who, route, password="", **headers):
        context = ssl.create_default_context(cafile=authority.file)
        with (
            internet.inside(who),
            closing(http.client.HTTPSConnection(SITE, context=context)) as link,
        ):
            headers = {name.replace("_", "-"): value for name, value in headers.items()}
            link.request(
                "GET", path + route, None, {"Authorization": f"Bearer {password}", **headers}
            )
            return link.getresponse().status

    def arrivals(name):
        return server.log.count(f"{name!r} is here, from {FRIENDS}")

    for name, pem in zip(("fullchain.pem", "privkey.pem"), authority.issue(SITE), strict=True):
        (tmp_path / name).write_bytes(pem)
    with ExitStack() as stack:
        flags = "--public-url", f"https://{SITE}{path}", "--proxy", "127.0.0.1"
        with internet.inside("site"):
            server = Server(tmp_path / "data", *flags, exempt=False, ZEDCADE_PASSWORD="sesame")
            stack.enter_context(server)
            inviting = server.admin("invite")
        process, reload = proxy(internet, tmp_path, Site.parse(server.web).port)
        stack.enter_context(process), stack.callback(process.terminate)
        link = PageLink.parse(printed(inviting))
        assert link.page == f"https://{SITE}{path}"

        trust = {"SSL_CERT_FILE": str(authority.file)}
        window = windows(
            "join", link, "--name", "Wendy", env=trust, under=internet.runner("friends")
        )
        stack.enter_context(internet.inside("friends"))
        page = stack.enter_context(closing(Device(browser, SITE, LAPTOP))).arrive(str(link), "Bob")
        idle_until = time.perf_counter() + IDLE_S

        forged = [status("eve", "api/rooms", n, X_Forwarded_For=f"10.0.0.{n}") for n in range(11)]
        assert forged == [401] * 10 + [429]
        assert status("eve", "api/rooms", "sesame", X_Forwarded_For=FRIENDS) == 429
        assert status("friends", "api/rooms", "sesame") == 200
        assert status("eve", "metrics", X_Forwarded_For="127.0.0.1") == 403

        for button in "New room", "Diamond Digger", "Make the room":
            window.click(button)
        page.tap("Join", "Ready")
        time.sleep(max(idle_until - time.perf_counter(), 0))
        window.wait_for("Bob"), window.wait_for("Start whenever")
        window.click("Start")
        page.sees("Menu")
        if IDLE_S > 10:  # Otherwise a busy machine's stall can look like silence.
            assert arrivals("Wendy") == arrivals("Bob") == 1
            page.sees_motion()

        before = arrivals("Wendy"), arrivals("Bob")
        reload()
        eventually(lambda: arrivals("Wendy") > before[0] and arrivals("Bob") > before[1])
        page.sees_motion()
        window.press("ESCAPE")
        for button in "End the match", "Nobody":
            window.click(button)
        page.sees("Rematch")
        window.wait_for("Rematch")
    logs = server.log + (tmp_path / "proxy.log").read_text()
    assert f"{path}lobby/gate.js" in logs
    assert link.invite not in logs and "sesame" not in logs and "Referer" not in logs
