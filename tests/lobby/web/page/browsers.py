"""Headless browsers, for which every name under .lan is loopback and no other name exists."""

import os
import shutil

import pytest
from selenium import webdriver

# Each is a site of its own, and so a device with a player of its own. None is a secure context.
HOSTS = [f"{name}.lan" for name in ("zedcade", "second", "third", "fourth")]

_CHROMIUM_FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--disable-dev-shm-usage",
    "--force-prefers-reduced-motion",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-features=MediaRouter,AutofillServerCommunication",
)
_FIREFOX_PREFERENCES = {
    "network.dns.localDomains": ",".join(HOSTS),
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.security.https_first": False,
    "ui.prefersReducedMotion": 1,
}


def _installed(*names):
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
    return stop(f"needs {names[0]} on the PATH")


def chromium(reachable="127.0.0.1"):
    options = webdriver.ChromeOptions()
    options.binary_location = _installed("chromium", "chromium-browser")
    options.accept_insecure_certs = True
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    names = f"--host-resolver-rules=MAP *.lan 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE {reachable}"
    for flag in (*_CHROMIUM_FLAGS, names, *["--no-sandbox"] * as_root):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(_installed("chromedriver")))


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = _installed("firefox-esr", "firefox")
    options.add_argument("--headless")
    for name, value in _FIREFOX_PREFERENCES.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(_installed("geckodriver")))
