"""The one set of widgets that all screens are made of."""

from client.window.widgets.base import Widget
from client.window.widgets.buttons import Button, Stepper, Toggle
from client.window.widgets.chat import ChatBox
from client.window.widgets.field import TextField
from client.window.widgets.layout import Centre, Column, Panel, Row, Spacer
from client.window.widgets.lists import Item, ListBox, Scroll
from client.window.widgets.picture import PictureView
from client.window.widgets.qr import QrCode
from client.window.widgets.seats import SeatLabel, SeatLook
from client.window.widgets.text import KeyTable, Label, Paragraph, ProgressBar

__all__ = [
    "Button",
    "Centre",
    "ChatBox",
    "Column",
    "Item",
    "KeyTable",
    "Label",
    "ListBox",
    "Panel",
    "Paragraph",
    "PictureView",
    "ProgressBar",
    "QrCode",
    "Row",
    "Scroll",
    "SeatLabel",
    "SeatLook",
    "Spacer",
    "Stepper",
    "TextField",
    "Toggle",
    "Widget",
]
