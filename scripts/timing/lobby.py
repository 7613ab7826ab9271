"""`playfield bench --lobby`: one match at its real pace, over sockets on loopback.

It has a client in every seat, and an observer. The server's time is its thread's CPU time, sockets
included. A tick of Survival is a round.
"""

import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ...core.setup import Setup, role_of
from ...net.client.client import Client, Ended, Event
from ...net.messages import OBSERVER, Act, Frame, Lobby, Ready, RefusedError, Result
from ...net.server.host import Host
from ...net.server.room import MAX_PLAYERS
from ..common.output import print_json, print_table, remark


def bench_lobbies(setups: list[Setup], machine: str, json: bool) -> None:
    results = {}
    for setup in setups:
        remark(f"Playing a match of {setup.game.title} at its real pace.")
        results[setup.game.name] = measure(setup)
    if json:
        return print_json({"machine": machine, "lobbies": results})
    print(f"{machine}\n")
    times = [
        (game, len(it["clients"]), f"{it['ticks']:,}", f"{it['server_ms_a_tick']:.2f}")
        for game, it in results.items()
    ]
    print_table(("game", "clients", "ticks", "server ms a tick"), times)
    print()
    rates = [
        (game, name, *(f"{rate:,.0f}" for rate in client.values()))
        for game, it in results.items()
        for name, client in it["clients"].items()
    ]
    return print_table(("game", "client", "B/s down", "B/s up"), rates, text_columns=2)


def measure(setup: Setup) -> dict[str, Any]:
    """Every seat has a client that is sent what a person's is, and there is an observer too."""
    seats = setup.plan.seats[:MAX_PLAYERS]
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(len(seats) + 1) as pool:
        terms = {"players": len(seats), "matches": 1, "record": Path(scratch, "replay.json")}
        with Host(setup, **terms) as host:
            visits = {}
            for name in (OBSERVER, *seats):
                client = Client(host.code, name, role_of(name))
                next(it for it in _events(client) if isinstance(it, Lobby))
                client.send(Ready(ready=True))
                visits[name] = pool.submit(_attend, client, acts=name != OBSERVER)
            measured = {name: visit.result() for name, visit in visits.items()}
    ticks = measured[OBSERVER][0]
    return {
        "ticks": ticks,
        "server_ms_a_tick": 1000 * host.busy_seconds / ticks,
        "clients": {name: rates for name, (_, rates) in measured.items()},
    }


def _attend(client: Client, acts: bool) -> tuple[int, dict[str, float]]:
    """The match's steps, and the bytes a second from its first step to its result."""
    began = time.monotonic()
    with client:
        for event in _events(client):
            if isinstance(event, Result):
                seconds = time.monotonic() - began
                rates = {"down": client.bytes_in / seconds, "up": client.bytes_out / seconds}
                return event.result.steps, rates
            if isinstance(event, Frame):
                if event.step <= 1:  # the countdown is left out
                    began = time.monotonic()
                if acts and not event.over:
                    client.send(Act(step=event.step, agent="scripted", number=event.step))
    raise AssertionError("the events never end")


def _events(client: Client) -> Iterator[Event]:
    while True:
        for event in client.events(wait=1):
            if isinstance(event, Ended):
                raise RefusedError(*event)
            yield event
