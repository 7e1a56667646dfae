"""One browser window, used as a person would: by what it shows, with fingers or a mouse."""

import io
import re
import time
from contextlib import contextmanager
from typing import NamedTuple

from PIL import Image
from selenium.webdriver import ActionChains, Keys

PATIENCE_S = 40


class Size(NamedTuple):
    width: int
    height: int
    touch: bool


UPRIGHT, SIDEWAYS, LARGE = Size(360, 640, True), Size(844, 390, True), Size(1920, 1080, False)
LAPTOP = Size(1000, 600, False)

# The middle of a control, by its label or a selector, if nothing lies over it.
_FIND = """
const [wanted, bySelector] = arguments;
const labelled = (it) => [it.ariaLabel, it.innerText.trim()].includes(wanted);
const all = [...document.querySelectorAll(bySelector ? wanted : "a, button, .button, input")];
for (const it of bySelector ? all : all.filter(labelled)) {
  if (it.disabled || !it.offsetParent || it.closest("[inert]")) continue;
  it.scrollIntoView({ block: "center" });
  const box = it.getBoundingClientRect();
  const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
  if (it.contains(document.elementFromPoint(x, y))) return [x, y];
}
"""
_BOXES = """
return [...document.querySelectorAll(arguments[0])].filter((it) => it.offsetParent)
  .map((it) => it.getBoundingClientRect()).map((box) => [box.left, box.top, box.right, box.bottom]);
"""


class Device:
    def __init__(self, browser, host, size, previews=False):
        self.host, self._browser = host, browser
        browser.switch_to.window(browser.window_handles[0])
        browser.switch_to.new_window("window")
        self._window = browser.in_front = browser.current_window_handle
        self._fingers = {}
        self.resize(size)
        if not previews and browser.name != "firefox":  # Each costs a new server a second.
            self.devtools("Network.enable")
            self.devtools("Network.setBlockedURLs", urls=["*/api/games/*"])

    @property
    def browser(self):
        if self._browser.in_front != self._window:
            self._browser.switch_to.window(self._window)
            self._browser.in_front = self._window
        return self._browser

    def devtools(self, command, **parameters):
        return self.browser.execute_cdp_cmd(command, parameters)

    def resize(self, size, scale=1):
        self.size = size
        width, height, touch = size
        if self.browser.name == "firefox":
            self.browser.set_window_size(width, height + 100)
            return
        metrics = {"width": width, "height": height, "deviceScaleFactor": scale, "mobile": touch}
        self.devtools("Emulation.setDeviceMetricsOverride", **metrics)
        self.devtools("Emulation.setTouchEmulationEnabled", enabled=touch, maxTouchPoints=5)

    def close(self):
        self.browser.close()

    def open(self, link):
        """Under this device's name for the server."""
        self.browser.get(re.sub(r"//[^:/]+", f"//{self.host}", link, count=1))
        return self

    def reload(self):
        self.browser.refresh()

    # Looking.

    def ask(self, script, *arguments):
        return self.browser.execute_script(f"return {script}", *arguments)

    @property
    def text(self):
        return " ".join(self.ask("document.body.innerText").split())

    def texts(self, selector):
        script = "[...document.querySelectorAll(arguments[0])].map((it) => it.innerText)"
        return [" ".join(text.split()) for text in self.ask(script, selector)]

    def boxes(self, selector):
        return self.browser.execute_script(_BOXES, selector)

    def colour_at(self, x, y):
        """Of a pixel of the first picture."""
        script = """document.querySelector('.screens canvas')?.getContext('2d')
            .getImageData(...arguments, 1, 1).data.slice(0, 3).join()"""
        return [int(level) for level in (self.ask(script, x, y) or "0,0,0").split(",")]

    def screenshot(self):
        return Image.open(io.BytesIO(self.browser.get_screenshot_as_png())).convert("RGB")

    def picture(self):
        return self.ask("document.querySelector('.screens canvas')?.toDataURL()")

    def points(self):
        """By seat."""
        seats = zip(self.texts(".roster .mark"), self.texts(".roster .points"), strict=True)
        return [int(points) for _, points in sorted(seats)]

    def link(self):
        """Of the invitation on the screen."""
        self.place_of("Link")
        return self.ask("document.querySelector('[aria-label=Link]')?.value")

    def until(self, condition, what="it"):
        deadline = time.perf_counter() + PATIENCE_S
        while not (found := condition()):
            assert time.perf_counter() < deadline, f"{what} never came: {self.text}"
            time.sleep(0.03)
        return found

    def sees(self, *texts):
        self.until(lambda: (shown := self.text) and all(text in shown for text in texts), texts)

    def sees_picture_sized(self):
        """A page that has just loaded draws once before it knows how much space there is."""
        self.until(lambda: self.ask("document.querySelector('.screens:not(.shrunk)')"), "its size")

    def sees_motion(self):
        pictures = set()
        self.until(lambda: pictures.add(self.picture()) or len(pictures) > 3, "motion")

    # Doing.

    def find(self, label=None, selector=None):
        return self.browser.execute_script(_FIND, label or selector, label is None)

    def place_of(self, label=None, selector=None):
        return self.until(lambda: self.find(label, selector), label or selector)

    def tap(self, *labels):
        for label in labels:
            self.tap_at(*self.place_of(label))

    def tap_on(self, selector):
        self.tap_at(*self.place_of(selector=selector))

    def tap_at(self, x, y):
        if self.size.touch:
            self.touch("tap", x, y)
            self.lift("tap")
        else:
            actions = ActionChains(self.browser, duration=0)
            actions.w3c_actions.pointer_action.move_to_location(x, y).click()
            actions.perform()

    def touch(self, finger, x, y):
        """Puts a finger down, or slides it."""
        kind = "touchMove" if finger in self._fingers else "touchStart"
        unused = min(set(range(5)) - {point["id"] for point in self._fingers.values()})
        self._fingers[finger] = self._fingers.get(finger, {"id": unused}) | {"x": x, "y": y}
        self.devtools("Input.dispatchTouchEvent", type=kind, touchPoints=[*self._fingers.values()])

    def lift(self, finger):
        point = self._fingers.pop(finger)
        self.devtools("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[point])

    @contextmanager
    def holding(self, key, selector):
        """The key, or on a touch screen the control."""
        if self.size.touch:
            self.touch(key, *self.place_of(selector=selector))
            yield
            self.lift(key)
        else:
            ActionChains(self.browser).key_down(key).perform()
            yield
            ActionChains(self.browser).key_up(key).perform()

    def press(self, keys):
        ActionChains(self.browser).send_keys(keys).perform()

    def fill(self, label, text):
        self.place_of(label)
        field = self.browser.find_elements("css selector", f'input[aria-label="{label}"]')[-1]
        field.clear()
        field.send_keys(text)

    def enter(self, label, text):
        self.fill(label, text + Keys.ENTER)

    def choose_file(self, path):
        self.until(lambda: self.boxes(".sheet input[type=file]"), "a way to choose a file")
        self.browser.find_element("css selector", ".sheet input[type=file]").send_keys(str(path))

    def arrive(self, link, name):
        self.open(link).enter("Your name", name)
        self.until(lambda: self.ask("!document.querySelector('.gate')"), "the way in")
        return self
