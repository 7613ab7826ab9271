"""Survival as text: the board, the heroes and the latest events."""

from rich.cells import cell_len

from ...envs.survival.view import HeroView, View
from .words import count, mark_of, outcome_of, rank_of, round_of, team_number, tell, zone_news

_CELL = 4  # columns
_MOST_HEROES = 16
_MOST_EVENTS = 5


def draw(view: View) -> str:
    living = sum(hero["alive"] for hero in view["heroes"])
    news = outcome_of(view) if view["over"] else zone_news(view)
    title = f"Round {round_of(view)}. {living} of {len(view['heroes'])} alive. {news}".strip()
    log = [tell(event, view) for event in view["log"][-_MOST_EVENTS:]]
    return "\n".join([title, *_board(view), "", *_roster(view), *([""] if log else []), *log])


def _board(view: View) -> list[str]:
    marks: dict[tuple[int | None, int | None], str] = {
        (item["x"], item["y"]): mark_of(item) for item in view["consumables"]
    }
    marks |= {(hero["x"], hero["y"]): _mark(hero) for hero in view["heroes"] if hero["alive"]}
    cell = _cell_width(view)
    return [
        "".join(
            _padded(marks.get((x, y)) or _ground(view, x, y), cell) for x in range(view["width"])
        ).rstrip()
        for y in range(view["height"])
    ]


def _mark(hero: HeroView) -> str:
    return hero["initial"] + team_number(hero)


def _cell_width(view: View) -> int:
    return _CELL + len(str(len(view.get("teams", ())))) - 1


def _ground(view: View, x: int, y: int) -> str:
    """`~` outside the zone. Inside it, `.` in sight and `?` out of sight."""
    zone = view["zone"]
    if zone and max(abs(x - zone["x"]), abs(y - zone["y"])) > zone["radius"]:
        return "~"
    if view["seat"] is None:
        return "."
    own = view["heroes"][view["seat"]]
    if not own["alive"] or own["x"] is None or own["y"] is None:
        return "?"
    return "." if max(abs(x - own["x"]), abs(y - own["y"])) <= view["sight"] else "?"


def _roster(view: View) -> list[str]:
    heroes = view["heroes"]
    if len(heroes) > _MOST_HEROES:
        own = None if view["seat"] is None else heroes[view["seat"]]
        heroes = sorted(heroes, key=lambda h: (h is not own, not h["alive"], -(h["power"] or 0)))
    shown = heroes[:_MOST_HEROES]
    width = max(cell_len(hero["name"]) for hero in shown) + 2
    cell = _cell_width(view)
    lines = [_padded(_mark(h), cell) + _padded(h["name"], width) + _stats(h) for h in shown]
    return lines + [f"and {len(heroes) - len(shown)} more"] * (len(heroes) > len(shown))


def _stats(hero: HeroView) -> str:
    if not hero["alive"]:
        return f"out, {rank_of(hero)}".removesuffix(", ")
    if hero["health"] is None:
        return "out of sight"
    doses = [f"{dose['kind']} for {count(dose['turns'], 'turn')}" for dose in hero["doses"] or ()]
    return "  ".join([f"health {hero['health']:<3}  power {hero['power']:<3}", *doses]).rstrip()


def _padded(text: str, columns: int) -> str:
    return text + " " * (columns - cell_len(text))
