"""Beside the field: the round, the heroes' stats, the log, and what each consumable does."""

from pygame import FRect, Vector2

from ...envs.survival.view import EventView, HeroView, ItemView, View
from .. import fonts, icons
from ..canvas import Canvas
from ..palette import FAINT, GOLD, MUTED, ORANGE, PURPLE, RAISED, RED, TEXT, lighter
from ..widgets import keycap, panel
from . import art
from .board import WARNING, draw_consumable, draw_hero
from .party import Party
from .words import are_teammates, fate_of, meal_of, rank_of, round_of, team_number, tell, zone_news

_LEFT, _WIDTH = 722, 548
_ROSTER = FRect(_LEFT, 62, _WIDTH, 356)
_LOG = FRect(_LEFT, 426, _WIDTH, 166)
LEGEND = FRect(_LEFT, 600, _WIDTH, 110)
_ROWS, _ROW = 8, 40
_MOST_TEAMS = 5  # that fit in the heading
_LINES, _LINE = 7, 22
_DEATHS_KEPT = 3  # so that meals, which are many, do not push them out of the log at once


def draw_panel(canvas: Canvas, party: Party, deaths: dict[int, EventView]) -> None:
    """`deaths` has the log's entry for each dead hero, by seat."""
    view = party.scene.view
    title = canvas.text(f"Round {round_of(view)}", (_LEFT + 4, 30), fonts.HEADING)
    soon = view["zone"] and (view["zone"]["closes_in"] or 0) <= WARNING
    at = max(title.right + 16, _LEFT + 124), 32
    canvas.text(zone_news(view), at, fonts.SMALL, ORANGE if soon else MUTED, room=1084 - at[0])
    _draw_roster(canvas, party, deaths)
    _draw_log(canvas, view, list(deaths.values())[-_DEATHS_KEPT:])
    _draw_legend(canvas, view)


def _draw_roster(canvas: Canvas, party: Party, deaths: dict[int, EventView]) -> None:
    heroes = party.scene.view["heroes"]
    seats = sorted(range(len(heroes)), key=lambda seat: heroes[seat]["turn"])
    heading = "In order of turns"
    if len(seats) > _ROWS:
        heading = "The strongest"
        seats.sort(key=lambda seat: _importance(party, seat))
    if teams := party.scene.view.get("teams", [])[:_MOST_TEAMS]:
        heading = "Alive in " + ",  ".join(f"{it['name'].lower()}: {it['living']}" for it in teams)
    panel(canvas, _ROSTER)
    living, y = sum(hero["alive"] for hero in heroes), _ROSTER.top + 16
    canvas.text(heading, (_LEFT + 14, y), 12, MUTED)
    canvas.text(f"{living} of {len(heroes)} alive", (_ROSTER.right - 14, y), 12, MUTED, "midright")
    fullest = max(1, *(hero["health"] or 0 for hero in heroes))
    for row, seat in enumerate(seats[:_ROWS]):
        box = FRect(_LEFT + 6, _ROSTER.top + 30 + row * _ROW, _WIDTH - 12, _ROW - 2)
        _draw_name(canvas, party, seat, box)
        if heroes[seat]["alive"]:
            _draw_stats(canvas, heroes[seat], box, fullest)
        else:
            death = deaths.get(seat)
            fate = fate_of(death, party.scene.view) if death else "out"
            at = box.left + 226, box.centery
            canvas.text(
                f"{rank_of(heroes[seat])}  {fate}".strip(), at, fonts.SMALL, FAINT, room=304
            )


def _importance(party: Party, seat: int) -> tuple[bool, bool, bool, float, int]:
    """Sorts the people's heroes first, then their teammates, and then the strongest."""
    heroes = party.scene.view["heroes"]
    hero, is_friend = heroes[seat], any(are_teammates(heroes[seat], heroes[it]) for it in party.own)
    standing = not hero["alive"], hero["rank"] or 0, -(hero["power"] or 0)
    return seat not in party.own, not is_friend, *standing


def _draw_name(canvas: Canvas, party: Party, seat: int, box: FRect) -> None:
    hero, room = party.scene.view["heroes"][seat], 170
    if seat in party.own:
        canvas.box(RAISED, box, 8)
    if seat in party.seats and hero["alive"]:
        label = "ready" if party.has_chosen(seat) else party.keys_of(seat)
        room -= keycap(canvas, label, (box.left + 214, box.centery), "midright").width + 4
    if len(party.seats) > 1 and party.is_awaited(seat):
        canvas.box(GOLD, box, 8, rim=2)
    at = Vector2(box.left + 22, box.centery)
    draw_hero(canvas, hero, seat, at, 38, 1 if hero["alive"] else 0.3, turned=False)
    colour = FAINT if not hero["alive"] else GOLD if seat in party.own else TEXT
    name = f"{team_number(hero)}  {hero['name']}".strip()
    canvas.text(name, at + Vector2(24, 0), colour=colour, room=room)


def _draw_stats(canvas: Canvas, hero: HeroView, box: FRect, fullest: int) -> None:
    x, y = box.left + 226, box.centery
    if hero["health"] is None or hero["power"] is None or hero["doses"] is None:
        canvas.text("out of sight", (x, y), fonts.SMALL, FAINT)
        return
    canvas.sprite(icons.sword, (x + 9, y), 20)
    canvas.text(_short(hero["power"]), (x + 24, y))
    canvas.sprite(icons.heart, (x + 80, y), 18)
    canvas.text(_short(hero["health"]), (x + 94, y))
    canvas.bar((x + 136, y - 5, 60, 10), hero["health"] / fullest, RED)
    gap = min(36, 104 / max(1, len(hero["doses"])))
    for n, dose in enumerate(hero["doses"]):
        at = Vector2(x + 214 + n * gap, y)
        canvas.sprite(art.PICTURES[dose["kind"]], at, 22)
        canvas.text(dose["turns"], at + Vector2(7, 7), fonts.SMALL, outline=True)


def _short(stat: int) -> str:
    if stat < 10_000:
        return str(stat)
    return f"{stat // 1000}k" if stat < 1_000_000 else f"{stat // 1_000_000}M"


def _draw_log(canvas: Canvas, view: View, deaths: list[EventView]) -> None:
    panel(canvas, _LOG)
    latest = [event for event in view["log"] if event not in deaths]
    events = sorted([*latest[len(deaths) - _LINES :], *deaths], key=lambda event: event["round"])
    if not events:
        canvas.text("Meals and fights are told here.", _LOG.center, fonts.SMALL, FAINT, "center")
    for line, event in enumerate(events):
        y, meal = _LOG.top + 17 + line * _LINE, meal_of(event) if event["cause"] == "meal" else None
        canvas.text(event["round"] + 1, (_LEFT + 40, y), 12, FAINT, "midright")
        canvas.sprite(art.PICTURES[meal["kind"]] if meal else icons.skull, (_LEFT + 58, y), 18)
        colour = TEXT if not meal else lighter(PURPLE) if meal["poison"] else MUTED
        canvas.text(tell(event, view), (_LEFT + 74, y), fonts.SMALL, colour, room=_WIDTH - 86)


def _draw_legend(canvas: Canvas, view: View) -> None:
    panel(canvas, LEGEND)
    gives = view["effects"]
    notes = {
        "broccoli": f"+{gives['broccoli_health']} health a dot",
        "rice": f"+{gives['rice_power']} power a dot",
        "mushroom": f"-{gives['mushroom_health']} health a turn",
        "orange": f"+{gives['orange_health']} health, +{gives['orange_power']} power",
        "pizza": f"+{gives['pizza_power']} power",
        "beer": f"-{gives['beer_power']} power a turn",
    }
    for n, (kind, note) in enumerate(notes.items()):
        at = Vector2(_LEFT + 28 + (0, 192, 368)[n % 3], LEGEND.top + 31 + n // 3 * 48)
        draw_consumable(
            canvas, ItemView(kind=kind, level=0, poison=n % 3 == 2, health=0, power=0), at, 40
        )
        canvas.text(kind.title(), at + Vector2(24, -9), fonts.SMALL)
        canvas.text(note, at + Vector2(24, 9), 12, MUTED, room=140)
