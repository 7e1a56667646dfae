"""A WebSocket client's bytes, from RFC 6455, for saying what no browser would."""

TEXT, BINARY, CLOSE, PING = 1, 2, 8, 9
KEY, ACCEPT = "dGhlIHNhbXBsZSBub25jZQ==", "s3pPLMBiTxaQ9kYGzzhZRbK+xOo="  # The RFC's example.


def handshake(site):
    lines = ["GET /ws HTTP/1.1", f"Host: {site}", f"Origin: http://{site}", "Upgrade: websocket"]
    lines += ["Connection: Upgrade", f"Sec-WebSocket-Key: {KEY}", "Sec-WebSocket-Version: 13"]
    return "\r\n".join([*lines, "", ""]).encode()


def frame(kind, body, last=True):
    """With a mask of zeros."""
    size = len(body)
    width, mark = (0, size) if size < 126 else (2, 126) if size < 2**16 else (8, 127)
    length = size.to_bytes(width, "big") if width else b""
    return bytes([last << 7 | kind, 128 | mark]) + length + bytes(4) + body


def read_frames(data):
    """The kinds and bodies of a server's frames."""
    frames = []
    while data:
        start = 2 + {126: 2, 127: 8}.get(data[1], 0)
        end = start + (int.from_bytes(data[2:start], "big") or data[1])
        frames.append((data[0] & 15, data[start:end]))
        data = data[end:]
    return frames
