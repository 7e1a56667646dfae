"""The base of the messages about pictures, the shelf and tournaments."""

from msgspec import Struct


class Message(Struct, array_like=True):
    """It travels as an array: its tag, then its fields in order."""
