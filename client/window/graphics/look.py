"""The colours and measures that every screen shares. Colours are 0xRRGGBB."""

NIGHT = 0x0B0A1F  # Behind everything.
PANEL = 0x191740
WELL = 0x0F0E2B  # Sunk into a panel: fields and lists.
RAISED = 0x2E2B6B  # Buttons.
HOVER = 0x433F96
EDGE = 0x4A469E
BLACK = 0x000000

WHITE = 0xFFFFFF
TEXT = 0xE4E2F8
DIM = 0x9A96CE
FAINT = 0x605C98  # What cannot be used just now.

RED = 0xFF5F6D
ORANGE = 0xFF9F45
YELLOW = 0xFFDD4A  # Also marks where the keyboard is.
GREEN = 0x5BE37D
CYAN = 0x4FD8F5
BLUE = 0x7C9BFF
PINK = 0xF58AE0

RAINBOW = (RED, YELLOW, GREEN, CYAN)
PEOPLE = (CYAN, GREEN, PINK, ORANGE, BLUE, RED, YELLOW)

LINE = 11  # From one line of text to the next.
CONTROL = 16  # The height of a button or a field.
DIAL = 72  # The width of an option's value.
GAP = 4

# Screens are laid out in big pixels, and have at least this many.
WIDTH_MIN, HEIGHT_MIN = 400, 300


def scale_for(width: int, height: int) -> int:
    """How many device pixels make one big pixel, in a window of this many device pixels."""
    return max(1, min(width // WIDTH_MIN, height // HEIGHT_MIN))


def mix(first: int, second: int, share: float) -> int:
    """`first`, moved `share` of the way towards `second`."""
    pairs = zip(first.to_bytes(3), second.to_bytes(3), strict=True)
    return int.from_bytes(bytes(round(a + (b - a) * share) for a, b in pairs))


def colour_of(name: str) -> int:
    """A person's colour in lists and chat: the same on every computer."""
    return PEOPLE[sum(map(ord, name)) % len(PEOPLE)]
