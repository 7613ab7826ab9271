"""Headless Chromium, and a person at one of its tabs."""

import contextlib
import io
import os
import shutil
import time

import numpy as np
from PIL import Image
from playwright.sync_api import sync_playwright

PATIENCE = 90  # seconds. Only a test that is failing waits this long

_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]

# Counts what the page receives and plays, from outside its own code.
# While `meter.deaf` or `meter.mute` is set, the line stalls in that direction.
_METER = """
window.meter = { bytes: 0, pictures: 0, sounds: 0, beats: 0, sockets: [], state: {} };
const held = [];
meter.catchUp = () => held.splice(0).forEach((deliver) => deliver());
window.WebSocket = class extends WebSocket {
  constructor(url) {
    super(url);
    meter.sockets.push(this);
    this.addEventListener("message", (event) => {
      const { data } = event;
      if (meter.deaf) {
        held.push(() => this.dispatchEvent(new MessageEvent("message", { data })));
        return event.stopImmediatePropagation();
      }
      meter.bytes += data.byteLength;
      if (new Uint8Array(data)[0] !== 0) return;
      const command = JSON.parse(new TextDecoder().decode(data.slice(1)));
      if (command.type === "state") meter.state = command;
      meter.beats += command.type === "beat";
    });
  }
  send(text) {
    if (meter.mute) return void held.push(() => this.send(text));
    super.send(text);
    if (text.includes('"seen"')) {
      meter.pictures += 1;
      meter.onPicture?.();
    }
  }
};
const start = AudioBufferSourceNode.prototype.start;
AudioBufferSourceNode.prototype.start = function () {
  meter.sounds += this.buffer.length > 0;
  start.call(this);
};
"""


@contextlib.contextmanager
def chromium():
    path = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")
    assert path, "Install Chromium, or give its path in CHROMIUM."
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=path, args=_FLAGS, chromium_sandbox=not as_root
        )
        with contextlib.closing(browser):
            yield browser


class Tab:
    """Places are in the canvas's units, which are the page's pixels at its first size."""

    def __init__(self, browser, url, **options):
        self.context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | options)
        self.context.set_default_timeout(1000 * PATIENCE)
        self.context.add_init_script(_METER)
        self.errors, self.requests = [], []
        self.open(url)

    def open(self, url):
        self.page = page = self.context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on("console", lambda it: it.type == "error" and self.errors.append(it.text))
        page.on("request", lambda request: self.requests.append(request.url))
        page.goto(url)

    def meter(self, name):
        return self.page.evaluate(f"meter.{name}")

    @property
    def status(self):
        return self.page.evaluate("((it) => it.hidden ? '' : it.firstChild.textContent)"
                                  "(document.querySelector('#status'))")  # fmt: skip

    def place(self, spot):
        """Where a spot of the canvas is on the page. An upright phone turns the canvas."""
        box = self.page.locator("canvas").bounding_box()
        x, y = spot[0] / 1280, spot[1] / 720
        x, y = (1 - y, x) if box["height"] > box["width"] else (x, y)
        return box["x"] + x * box["width"], box["y"] + y * box["height"]

    def drop(self, name, text):
        files = self.page.evaluate_handle(
            """([name, text]) => {
              const files = new DataTransfer();
              files.items.add(new File([text], name));
              return files;
            }""",
            [name, text],
        )
        self.page.dispatch_event("canvas", "drop", {"dataTransfer": files})

    def picture(self):
        """The screen as an array of shape (height, width, 3)."""
        return np.asarray(Image.open(io.BytesIO(self.page.screenshot())).convert("RGB"), int)

    def colour(self, x, y):
        return self.page.evaluate(
            """([x, y]) => {
              const canvas = document.querySelector("canvas"), scale = canvas.width / 1280;
              return [...canvas.getContext("2d").getImageData(x * scale, y * scale, 1, 1).data];
            }""",
            [x, y],
        )[:3]

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not (found := condition()):
            assert time.monotonic() < deadline, f"it never happened; the page says {self.status!r}"
            self.page.wait_for_timeout(30)
        return found

    def until_shown(self):
        self.until(lambda: self.meter("pictures") and not self.status)

    def until_colour(self, x, y, colour):
        self.until(lambda: np.abs(np.subtract(self.colour(x, y), colour)).max() < 36)
