"""The deterministic core and the wire format."""

VERSION = "0.1.0"
