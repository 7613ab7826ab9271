"""The parts of a view in words that the two tower defences share."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain, groupby
from typing import Any

from .situation import Situation

_MOST_NAMED = 8  # enemies whose health is told


def full_report(now: Situation, enemies: Sequence[Any]) -> str:
    """The picture, the news, the first few of `enemies`, and the routes."""
    view = now.view
    news = [view["hint"]] if view["tick"] == 0 and now.hints else []
    if killed := _killed_since(now):
        news.append(f"You defeated {killed} more.")
    if lost := _lives_lost_since(now):
        news.append(f"You lost {'a life' if lost == 1 else f'{lost} lives'}.")
    if not view["result"] and view["waves"]["next_in"] is not None:
        news.append(f"The next wave comes in {view['waves']['next_in']:g} s.")
    lines = [" ".join(filter(None, news))]
    if enemies and not view["result"]:
        told = [
            f"{enemy['kind']} at {_cell(enemy)} ({enemy['health']}/{enemy['full_health']})"
            for enemy in enemies[:_MOST_NAMED]
        ]
        told += [f"and {len(enemies) - _MOST_NAMED} more"] * (len(enemies) > _MOST_NAMED)
        lines.append(f"On the board, with their health: {', '.join(told)}.")
    lines += [f"Route: {route}." for route in _routes(now)]
    return "\n".join([now.picture, "", *filter(None, lines)]).rstrip()


def briefing(now: Situation, rows: Sequence[str], legend: str) -> list[str]:
    """The lines of a briefing that give the map, and say how enemies are listed."""
    ruler = "  " + "".join(str(x % 10) for x in range(now.view["width"]))
    return [
        f"The map, with x along the top and y down the side: {legend}.",
        ruler,
        *(f"{y} {row}" for y, row in enumerate(rows)),
        *([now.view["hint"]] if now.hints and now.view["hint"] else []),
        "Enemies are listed by kind, with their full health. Each has its cell, and `has` gives "
        f"its health if it is hurt. After the first {_MOST_NAMED}, only cells are given.",
    ]


def compact_report(now: Situation, status: str, own: list[str], enemies: Sequence[Any]) -> str:
    """`status` and the news, the game's `own` lines, the enemies and the routes."""
    view = now.view
    news = [f"killed {_killed_since(now)}", f"lost {_lives_lost_since(now)} lives"]
    news = [part for part in news if part.split()[1] != "0"]
    lines = [
        f"Wave {view['waves']['begun']}/{view['waves']['count']}, lives {view['lives']}, {status}, "
        f"kills {view['killed']}/{view['scheduled']}",
        *([f"Just {' and '.join(news)}"] if news else []),
        *own,
        *_enemy_lines(enemies),
        *(f"Route {route}" for route in _routes(now)),
    ]
    if view["result"]:
        lines.append(f"Result: {view['result']}, score {view['score']:.3f}")
    return "\n".join(lines)


def next_wave(now: Situation, groups: Sequence[str]) -> list[str]:
    seconds = now.view["waves"]["next_in"]
    when = "" if seconds is None else f" in {seconds:g} s"
    return [f"Next{when}: {', '.join(groups)}"] if groups and not now.view["result"] else []


def marked_cells(title: str, rows: Sequence[str], mark: str) -> list[str]:
    """The line that lists where the map has `mark`, if it has any."""
    marked = [(y, row) for y, row in enumerate(rows) if mark in row]
    cells = [f"{x} {y}" for y, row in marked for x, it in enumerate(row) if it == mark]
    return [f"{title}: {', '.join(cells)}"] if cells else []


def entries(now: Situation, names: list[str]) -> list[list[str]]:
    """The names for each entry of a menu. In a compact one they share one, as in `buy red/blue`."""
    return [names] if now.compact and names else [[name] for name in names]


def _enemy_lines(enemies: Sequence[Any]) -> list[str]:
    lines = []
    for (kind, full), same in groupby(
        enemies[:_MOST_NAMED], lambda enemy: (enemy["kind"], enemy["full_health"])
    ):
        told = [_cell(it) + f" has {it['health']}" * (it["health"] != full) for it in same]
        lines.append(f"{kind} ({full}): {_counted(told)}")
    rest: dict[str, list[str]] = {}
    for enemy in enemies[_MOST_NAMED:]:
        rest.setdefault(enemy["kind"], []).append(_cell(enemy))
    return lines + [f"{kind}: {_counted(cells)}" for kind, cells in rest.items()]


def _counted(parts: list[str]) -> str:
    return ", ".join(part + f" x{count}" * (count > 1) for part, count in Counter(parts).items())


def _cell(enemy: Any) -> str:
    return f"{int(enemy['x'])} {int(enemy['y'])}"


def _killed_since(now: Situation) -> int:
    return now.view["killed"] - (now.before or now.view)["killed"]


def _lives_lost_since(now: Situation) -> int:
    return (now.before or now.view)["lives"] - now.view["lives"]


def _routes(now: Situation) -> list[str]:
    shown = now.hints and not now.view["result"]
    return [_corners(*chain(*route)) for route in now.view["routes"]] if shown else []


@lru_cache(maxsize=64)  # a route seldom changes
def _corners(*numbers: int) -> str:
    route = list(zip(numbers[::2], numbers[1::2], strict=True))
    turns = [
        cell
        for before, cell, after in zip(route, route[1:], route[2:], strict=False)
        if before[0] != after[0] and before[1] != after[1]
    ]
    return " > ".join(f"{x} {y}" for x, y in (route[0], *turns, route[-1]))
