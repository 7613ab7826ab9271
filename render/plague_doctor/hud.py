"""What lies over the village: progress, tasks, players, slots and prompts."""

from collections.abc import Callable
from functools import partial

from pygame import FRect, Vector2

from ...envs.plague_doctor.view import PrivateView, TaskView, View
from .. import fonts, icons
from ..canvas import HEIGHT, WIDTH, Canvas
from ..palette import CYAN, EDGE, FAINT, GOLD, GREEN, INK, MUTED, ORANGE, RED, TEXT, faded
from ..widgets import Widgets, keycap, panel
from .controls import KEYS
from .overhead import art
from .queries import colour_of, is_doctor, name_of, nicknames, role_of
from .words import about_tasks

GLASS = faded(INK, 0.78)
SIDE = 190  # the width of the panels at the left

_TITLES = {"skulls": "Light the skulls", "coffin": "Open the coffin", "potion": "Brew the potion"}
_ROW = 26
_MOST_TASK_ROWS = 6


def draw_progress(canvas: Canvas, view: View, ui: Widgets) -> None:
    village, box = view["village"], FRect(8, 8, SIDE, 70)
    done, needed = view["tasks_done"], village["tasks_needed"]
    seconds = -((view["tick"] - village["tick_limit"]) // village["tick_rate"])
    panel(canvas, box, GLASS)
    canvas.text("The survivors' tasks", (box.x + 12, box.y + 16), 12, MUTED)
    canvas.text(f"{done} of {needed} needed", (box.x + 12, box.y + 35))
    clock, colour = f"{seconds // 60}:{seconds % 60:02}", RED if seconds <= 30 else MUTED
    canvas.text(clock, (box.right - 12, box.y + 16), 12, colour, "midright")
    canvas.bar((box.x + 12, box.y + 50, SIDE - 24, 11), done / needed, GREEN, (44, 50, 70))
    ui.area("Progress", box, tip=about_tasks(view))


def draw_tasks(canvas: Canvas, view: View, you: PrivateView) -> None:
    """Open tasks come first, since the list is cut short when many are inherited."""
    tasks = sorted(you["tasks"], key=lambda task: task["done"])
    shown, more = tasks[:_MOST_TASK_ROWS], len(tasks) - _MOST_TASK_ROWS
    if not shown:
        return
    box = FRect(8, 84, SIDE, 40 * len(shown) + 28 + 20 * (more > 0))
    panel(canvas, box, GLASS)
    whose = "Your own" if you["seat"] == view["seat"] else f"{name_of(view, you['seat'])}'s"
    canvas.text(f"{whose} tasks", (box.x + 12, box.y + 15), 12, MUTED, room=SIDE - 24)
    for row, task in enumerate(shown):
        y, done = box.y + 45 + 40 * row, task["done"]
        canvas.sprite(art.task_icon, (box.x + 24, y), 28, task["kind"], opacity=0.4 if done else 1)
        canvas.text(
            _TITLES[task["kind"]], (box.x + 46, y - 8), fonts.SMALL, FAINT if done else TEXT
        )
        canvas.text(_status(task), (box.x + 46, y + 9), 12, GREEN if done else MUTED)
        if done:
            canvas.sprite(icons.tick, (box.x + 28, y + 3), 20, GREEN)
    if more > 0:
        canvas.text(f"and {more} more", (box.x + 46, box.bottom - 16), 12, MUTED)


def _status(task: TaskView) -> str:
    count = f"{task['progress']} of {task['goal']}"
    if task["done"]:
        return "Done"
    if task["kind"] == "coffin":
        return "With a crowbar"
    if task["kind"] == "skulls":
        return f"{count}, with a candle"
    return "Use the cauldron" if task["progress"] == task["goal"] else f"{count} pumpkins"


def draw_players(canvas: Canvas, view: View, chosen: int | None) -> list[FRect]:
    """Returns each seat's row."""
    count = len(view["health"])
    box = FRect(8, 0, SIDE, _ROW * count + 12).move_to(bottom=HEIGHT - 8)
    panel(canvas, box, GLASS)
    rows = [FRect(box.x, box.y + 6 + _ROW * seat, SIDE, _ROW) for seat in range(count)]
    for seat, (row, health) in enumerate(zip(rows, view["health"], strict=True)):
        icon = row.x + 18, row.centery
        if is_doctor(view, seat):
            canvas.sprite(art.mask, icon, 20)
        elif health:
            canvas.sprite(art.bust, icon, 20, colour_of(view, seat))
        else:
            canvas.sprite(icons.skull, icon, 18, FAINT)
        name = "You" if seat == view["seat"] and not nicknames(view) else name_of(view, seat)
        ink = GOLD if seat == chosen else TEXT if health else FAINT
        canvas.text(name, (row.x + 33, row.centery), fonts.SMALL, ink, room=80)
        share, gauge = health / role_of(view, seat)["health"], FRect(row.x + 116, row.y + 5, 64, 16)
        canvas.bar(gauge, share, (52, 140, 84) if share > 0.5 else (190, 56, 66), (44, 50, 70))
        canvas.text(health or "dead", gauge.center, 12, TEXT if health else MUTED, "center")
    return rows


def draw_belt(canvas: Canvas, view: View, you: PrivateView) -> None:
    """A survivor's slots, or whether a doctor is on the map; and stamina above."""
    for slot, item in enumerate(you["slots"]):
        box, chosen = FRect(WIDTH / 2 - 104 + 72 * slot, HEIGHT - 74, 64, 64), slot == you["hand"]
        canvas.box(GLASS, box, 10)
        canvas.box(GOLD if chosen else EDGE, box, 10, rim=3 if chosen else 1)
        if item:
            canvas.sprite(art.ITEMS[item["kind"]], (box.centerx, box.y + 28), 40, item["lit"])
            canvas.text(item["kind"], (box.centerx, box.bottom - 11), 11, MUTED, "center")
        canvas.text(
            KEYS.cap(f"slot_{slot + 1}"), (box.x + 7, box.y + 12), 12, GOLD if chosen else FAINT
        )
    if is_doctor(view, you["seat"]):
        hidden, box = you["under_cover"], FRect(WIDTH / 2 - 104, HEIGHT - 44, 208, 34)
        panel(canvas, box, GLASS, EDGE if hidden else RED)
        words = "Hidden from the map" if hidden else "Seen on the map"
        canvas.text(words, box.center, colour=MUTED if hidden else RED, anchor="center")
    if you["stamina"] < 100:
        gauge = WIDTH / 2 - 104, HEIGHT - (88 if you["slots"] else 58), 208, 8
        canvas.bar(gauge, you["stamina"] / 100, ORANGE if you["winded"] else CYAN)


def draw_prompts(canvas: Canvas, prompts: list[tuple[str, str]], at: Vector2) -> None:
    for row, (key, words) in enumerate(prompts):
        width = fonts.width(words, fonts.SMALL) + (fonts.width(key, 12) + 18 if key else 0)
        box = FRect(0, 0, width + 18, 26).move_to(center=(at.x, at.y + 30 * row))
        canvas.box(GLASS, box, 8)
        x = keycap(canvas, key, (box.x + 6, box.centery), "midleft").right + 7 if key else box.x + 9
        canvas.text(words, (x, box.centery), fonts.SMALL, TEXT if key else ORANGE)


def draw_key_hints(
    canvas: Canvas, ui: Widgets, first_person: bool, press: Callable[[int], object]
) -> None:
    """The keys for the map and the camera, at the bottom right. A click presses one."""
    right = WIDTH - 8
    for action, words in (
        ("map", "Map"),
        ("camera", "From above" if first_person else "First person"),
    ):
        cap = KEYS.cap(action)
        box = FRect(0, HEIGHT - 36, fonts.width(cap, 12) + fonts.width(words, fonts.SMALL) + 42, 28)
        box.right, right = right, right - box.width - 6
        hovered = ui.area(action.title(), box, partial(press, KEYS.key(action)))
        canvas.box(GLASS, box, 8)
        x = keycap(canvas, cap, (box.x + 6, box.centery), "midleft").right + 7
        canvas.text(words, (x, box.centery), fonts.SMALL, TEXT if hovered else MUTED)
