"""The page's files. They are read once, so that no URL ever names a path on the disk."""

import gzip
from collections.abc import Iterator
from importlib import resources
from importlib.resources.abc import Traversable
from typing import NamedTuple

# Not from `mimetypes`, which on Windows believes whatever the registry says.
_TYPES = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "svg": "image/svg+xml",
    "png": "image/png",
    "woff": "font/woff",
    "webmanifest": "application/manifest+json",
}


class Document(NamedTuple):
    kind: str
    body: bytes
    gzipped: bytes = b""  # If that is worth having.

    @classmethod
    def lasting(cls, kind: str, body: bytes) -> "Document":
        gzipped = gzip.compress(body, mtime=0)
        return cls(kind, body, gzipped if len(gzipped) < 0.9 * len(body) else b"")


def static_files() -> dict[bytes, Document]:
    found = dict(_under(resources.files(__package__).joinpath("static"), ""))
    return found | {b"/": found[b"/index.html"], b"/favicon.ico": found[b"/icon.png"]}


def _under(folder: Traversable, path: str) -> Iterator[tuple[bytes, Document]]:
    for file in folder.iterdir():
        if file.is_dir():
            yield from _under(file, f"{path}/{file.name}")
        elif kind := _TYPES.get(file.name.rpartition(".")[2]):
            yield f"{path}/{file.name}".encode(), Document.lasting(kind, file.read_bytes())
