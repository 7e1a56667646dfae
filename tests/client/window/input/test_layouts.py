"""Key events replayed as pyglet 2.1's source gives them on each system, for four layouts."""

import pytest

from shared.input.keys import Key

try:
    import pyglet

    pyglet.options.shadow_window = False
    from pyglet.window import key as symbols

    from client.window.platform import key_names
    from client.window.platform.mac_keys import MacKeys
except Exception as error:
    pytest.skip(f"pyglet's window cannot be imported: {error}", allow_module_level=True)

# The same keys, by their places: plain, and with Shift.
LAYOUTS = {
    "US": (
        "1234567890-=qwertyuiop[]asdfghjkl;'zxcvbnm,./",
        '!@#$%^&*()_+QWERTYUIOP{}ASDFGHJKL:"ZXCVBNM<>?',
    ),
    "German": (
        "1234567890ß´qwertzuiopü+asdfghjklöäyxcvbnm,.-",
        '!"§$%&/()=?`QWERTZUIOPÜ*ASDFGHJKLÖÄYXCVBNM;:_',
    ),
    "French": (
        "&é\"'(-è_çà)=azertyuiop*$qsdfghjklmùwxcvbn,;:!",
        "1234567890°+AZERTYUIOP¨£QSDFGHJKLM%WXCVBN?./§",
    ),
    "Russian": (
        "1234567890-=йцукенгшщзхъфывапролджэячсмитьбю.",
        '!"№;%:?*()_+ЙЦУКЕНГШЩЗХЪФЫВАПРОЛДЖЭЯЧСМИТЬБЮ,',
    ),
}
US = LAYOUTS["US"][0]
X11_CODES = [*range(10, 22), *range(24, 36), *range(38, 49), *range(52, 62)]
MAC_CODES = [18, 19, 20, 21, 23, 22, 26, 28, 25, 29, 27, 24, 12, 13, 14, 15, 17, 16, 32, 34, 31, 35]
MAC_CODES += [33, 30, 0, 1, 2, 3, 5, 4, 38, 40, 37, 41, 39, 6, 7, 8, 9, 11, 45, 46, 43, 47, 44]
MAC_SHIFT = 56


class Linux:
    """The key, by its unshifted symbol, and then its text."""

    def __init__(self, app, layout):
        self.app, self.layout = app, LAYOUTS[layout]

    def symbol(self, place):
        return key_names.x11_symbol(X11_CODES[place], ord(self.layout[0][place]))

    def shift(self, down):
        (self.app.key_down if down else self.app.key_up)(Key("LSHIFT", shift=down))

    def press(self, place, shifted):
        self.app.key_down(key_names.named(self.symbol(place), symbols.MOD_SHIFT * shifted))
        self.app.text(self.layout[shifted][place])

    def release(self, place, shifted):
        self.app.key_up(key_names.named(self.symbol(place), symbols.MOD_SHIFT * shifted))


class Windows(Linux):
    """Virtual keys: digits, Latin letters even for Cyrillic, and otherwise the key's character."""

    def symbol(self, place):
        own = self.layout[0][place]
        if US[place].isdigit() or (US[place].isalpha() and not own.isascii()):
            return ord(US[place])
        return ord(own) if own.isascii() else symbols.user_key(186 + place)


class Mac(Linux):
    """The text first. The symbol follows Shift, and is None beyond ASCII."""

    def __init__(self, app, layout):
        super().__init__(MacKeys(app), layout)

    def shift(self, down):
        if down:
            self.app.press(MAC_SHIFT, symbols.LSHIFT, symbols.MOD_SHIFT)
        else:
            self.app.release(MAC_SHIFT, 0)

    def press(self, place, shifted):
        self.app.text(text := self.layout[shifted][place])
        symbol = ord(text.lower()) if text.isascii() else None
        self.app.press(MAC_CODES[place], symbol, symbols.MOD_SHIFT * shifted)

    def release(self, place, shifted):
        self.app.release(MAC_CODES[place], symbols.MOD_SHIFT * shifted)


class Recorder:
    def __init__(self):
        self.held = []

    def key_down(self, key):
        self.held.append(key.name)

    def key_up(self, key):
        self.held.remove(key.name)

    def text(self, text):
        pass


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("system", [Linux, Windows, Mac])
def test_shifted_characters_reach_a_prompt(offline, system, layout):
    machine = offline("vz200")
    machine.until(lambda: machine.match.input.typing)
    keys, (plain, shifted) = system(machine.window.app, layout), LAYOUTS[layout]
    line = '?"7";(2*3+1)' if layout == "Russian" else 'print"hi";chr$(7*9+2)'
    for char in line:
        shift = char not in plain
        place = (shifted if shift else plain).index(char)
        if shift:
            keys.shift(True)
        keys.press(place, shift), keys.release(place, shift)
        if shift:
            keys.shift(False)
    machine.settle(0.02)
    assert line.upper() in [row.upper().strip("░ ") for row in machine.rows]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("system", [Linux, Windows, Mac])
def test_no_key_sticks_when_shift_comes_up_first_and_the_top_row_is_digits(system, layout):
    keys = system(app := Recorder(), layout)
    for place, american in enumerate(US):
        keys.shift(True), keys.press(place, True), keys.shift(False)
        if american.isdigit() or (layout == "Russian" and american.isalpha()):
            assert app.held == [american.upper()]
        keys.release(place, False)
        assert app.held == []
