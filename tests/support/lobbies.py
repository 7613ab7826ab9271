"""Lobbies on loopback, bare connections to them, and a slow line to put in between."""

import contextlib
import json
import queue
import random
import socket
import threading
import time
from dataclasses import replace

from websockets.sync.client import connect

from playfield.core.registry import load_game
from playfield.core.setup import Setup
from playfield.net.client.client import Ended
from playfield.net.messages import PROTOCOL
from playfield.net.server.host import Host

PATIENCE = 60  # seconds. Only a test that is failing waits this long


def setup_of(game="plague-doctor", **config):
    return Setup.create(load_game(game), "none", config)


def open_lobby(game="plague-doctor", config=None, **terms):
    return Host(setup_of(game, **config or {}), **terms).open()


def eventually(condition):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


def next_event(client, kind, where=lambda event: True):
    """Reads a `Client`'s events up to the first of `kind`."""

    def look():
        event = next(client.events(wait=0.1), None)
        while event is not None and not (isinstance(event, kind) and where(event)):
            assert not isinstance(event, Ended), event
            event = next(client.events(), None)
        return None if event is None else [event]

    return eventually(look)[0]


class Guest:
    """A connection that says whatever a test likes, and keeps every text that it gets."""

    def __init__(self, code, **options):
        self.code, self.heard = code, []
        self._stack = contextlib.ExitStack()
        options = {"proxy": None, "max_size": None, "ping_interval": None, **options}
        self.connection = self._stack.enter_context(connect(f"ws://{code.place}/", **options))

    def say(self, kind, **fields):
        self.connection.send(json.dumps({"type": kind, **fields}))

    def hello(self, name="Guest", **fields):
        greeting = {"protocol": PROTOCOL, "secret": self.code.secret.hex(), "name": name}
        self.say("hello", **greeting | fields)
        return self

    def enter(self, name="Guest", ready=True, **fields):
        self.welcome = self.hello(name, **fields).until("welcome")
        if ready:
            self.say("ready", ready=True)
            me = self.welcome["member"]
            self.until(
                "lobby", lambda it: any(m["ready"] for m in it["members"] if m["member"] == me)
            )
        return self

    def read(self):
        self.heard.append(self.connection.recv(PATIENCE))
        return json.loads(self.heard[-1])

    def until(self, kind, where=lambda message: True):
        while not ((message := self.read())["type"] == kind and where(message)):
            assert message["type"] != "refusal", message
        return message

    def play_out(self, steps=None):
        """Answers each frame with the bot's move. Gives the result, or the frame at `steps`."""
        while (message := self.read())["type"] != "result":
            assert message["type"] != "refusal", message
            if message["type"] == "frame":
                if steps is not None and message["step"] >= steps:
                    return message
                if not message.get("over"):
                    self.say("act", step=message["step"], agent="scripted")
        return message["result"]

    def vanish(self):
        """As when a process is killed."""
        with contextlib.suppress(OSError):
            self.connection.socket.shutdown(socket.SHUT_RDWR)
        self._stack.close()


class SlowLine:
    """A TCP proxy on loopback that holds data for `delay` each way, and up to `jitter` more."""

    def __init__(self, code, delay=0.0, jitter=0.0):
        assert code.host == "127.0.0.1"
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._target, self._delay, self._jitter = (code.host, code.port), delay, jitter
        self._sockets = []
        self.code = replace(code, port=self._listener.getsockname()[1])
        _spawn(self._accept)

    def cut(self):
        """Breaks the connections that there are. New ones get through."""
        sockets, self._sockets = self._sockets, []
        for end in sockets:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._sockets.append(self._listener)
        self.cut()

    def _accept(self):
        while True:
            near, far = self._listener.accept()[0], socket.create_connection(self._target)
            self._sockets += near, far
            for source, sink in ((near, far), (far, near)):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
                held = queue.SimpleQueue()
                _spawn(self._take, source, held)
                _spawn(self._give, held, sink)

    def _take(self, source, held):
        dice = random.Random(1)
        try:
            while data := source.recv(1 << 16):
                held.put((time.monotonic() + self._delay + dice.uniform(0, self._jitter), data))
        finally:
            held.put(None)

    def _give(self, held, sink):
        for due, data in iter(held.get, None):
            time.sleep(max(0, due - time.monotonic()))
            sink.sendall(data)
        sink.shutdown(socket.SHUT_WR)


def _spawn(work, *arguments):
    def run():
        with contextlib.suppress(OSError):
            work(*arguments)

    threading.Thread(target=run, daemon=True).start()
