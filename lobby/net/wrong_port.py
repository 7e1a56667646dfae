"""The answer to a browser that has been pointed at the game port."""

import re

_HOST = re.compile(rb"\r\nHost: *([a-z0-9.-]{1,253}|\[[0-9a-f:.]{2,45}\])(?::\d+)?\r\n", re.I)


def is_browser(first_bytes: bytes) -> bool:
    """No TLS record starts so, and no message is that long."""
    return first_bytes.startswith((b"GET ", b"HEAD"))


def redirection(request: bytes, web_port: int) -> bytes:
    """To the web port, on the host that the browser has just reached."""
    named = _HOST.search(request)
    page = f"http://{named[1].decode()}:{web_port}/" if named else ""
    text = f"This is Zedcade's game port. Its page is at {page or f'port {web_port}'}\n"
    head = [
        f"HTTP/1.1 302 Found\r\nLocation: {page}" if page else "HTTP/1.1 400 Bad Request",
        "Content-Type: text/plain; charset=utf-8",
        f"Content-Length: {len(text)}",
        "Connection: close",
    ]
    return "\r\n".join([*head, "", text]).encode()
