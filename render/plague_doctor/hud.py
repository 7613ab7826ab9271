"""What lies over the village: progress, tasks, players, slots and prompts."""

from pygame import FRect, Vector2

from ...envs.plague_doctor.state import Act
from .. import fonts, icons
from ..canvas import HEIGHT, WIDTH, Canvas
from ..palette import CYAN, EDGE, FAINT, GOLD, GREEN, INK, MUTED, ORANGE, RED, TEXT, faded
from ..scene import View
from ..widgets import keycap, panel
from . import art
from .controls import is_open
from .reading import aimed_prop, colour_of, is_doctor, name_of, role_of

GLASS = faded(INK, 0.78)
SIDE = 190  # the width of the panels at the left

_TITLES = {"skulls": "Light the skulls", "coffin": "Open the coffin", "potion": "Brew the potion"}
_NEEDS = {"skulls": "a lit candle", "coffin": "a crowbar", "potion": "a pumpkin"}
_ROW = 26
_MOST_TASK_ROWS = 7


def draw_progress(canvas: Canvas, view: View) -> None:
    village, box = view["village"], FRect(8, 8, SIDE, 56)
    done, needed = view["tasks_done"], village["tasks_needed"]
    seconds = -((view["tick"] - village["tick_limit"]) // village["tick_rate"])
    panel(canvas, box, GLASS)
    canvas.text(f"Tasks {done} of {needed}", (box.x + 12, box.y + 19))
    clock, colour = f"{seconds // 60}:{seconds % 60:02}", RED if seconds <= 30 else MUTED
    canvas.text(clock, (box.right - 12, box.y + 19), fonts.SMALL, colour, "midright")
    canvas.bar((box.x + 12, box.y + 35, SIDE - 24, 11), done / needed, GREEN, (44, 50, 70))


def draw_tasks(canvas: Canvas, you: View) -> None:
    """Open tasks come first, since the list is cut short when many are inherited."""
    tasks = sorted(you["tasks"], key=lambda task: task["done"])
    shown, more = tasks[:_MOST_TASK_ROWS], len(tasks) - _MOST_TASK_ROWS
    if not shown:
        return
    box = FRect(8, 70, SIDE, 40 * len(shown) + 10 + 20 * (more > 0))
    panel(canvas, box, GLASS)
    for row, task in enumerate(shown):
        y, done = box.y + 25 + 40 * row, task["done"]
        canvas.sprite(art.task_icon, (box.x + 24, y), 28, task["kind"], opacity=0.4 if done else 1)
        canvas.text(
            _TITLES[task["kind"]], (box.x + 46, y - 8), fonts.SMALL, FAINT if done else TEXT
        )
        canvas.text(_status(task), (box.x + 46, y + 9), 12, GREEN if done else MUTED)
        if done:
            canvas.sprite(icons.tick, (box.x + 28, y + 3), 20, GREEN)
    if more > 0:
        canvas.text(f"and {more} more", (box.x + 46, box.bottom - 16), 12, MUTED)


def _status(task: View) -> str:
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
        name = "You" if seat == view["seat"] and "names" not in view else name_of(view, seat)
        ink = GOLD if seat == chosen else TEXT if health else FAINT
        canvas.text(name, (row.x + 33, row.centery), fonts.SMALL, ink, room=80)
        share, gauge = health / role_of(view, seat)["health"], FRect(row.x + 116, row.y + 5, 64, 16)
        canvas.bar(gauge, share, (52, 140, 84) if share > 0.5 else (190, 56, 66), (44, 50, 70))
        canvas.text(health or "dead", gauge.center, 12, TEXT if health else MUTED, "center")
    return rows


def draw_belt(canvas: Canvas, view: View, you: View) -> None:
    """A survivor's slots, or whether a doctor is on the map; and stamina above."""
    for slot, item in enumerate(you["slots"]):
        box, chosen = FRect(WIDTH / 2 - 104 + 72 * slot, HEIGHT - 74, 64, 64), slot == you["hand"]
        canvas.box(GLASS, box, 10)
        canvas.box(GOLD if chosen else EDGE, box, 10, rim=3 if chosen else 1)
        if item:
            canvas.sprite(art.ITEMS[item["kind"]], (box.centerx, box.y + 28), 40, item["lit"])
            canvas.text(item["kind"], (box.centerx, box.bottom - 11), 11, MUTED, "center")
        canvas.text(slot + 1, (box.x + 7, box.y + 12), 12, GOLD if chosen else FAINT)
    if is_doctor(view, you["seat"]):
        hidden, box = you["under_cover"], FRect(WIDTH / 2 - 104, HEIGHT - 44, 208, 34)
        panel(canvas, box, GLASS, EDGE if hidden else RED)
        words = "Hidden from the map" if hidden else "Seen on the map"
        canvas.text(words, box.center, colour=MUTED if hidden else RED, anchor="center")
    if you["stamina"] < 100:
        gauge = WIDTH / 2 - 104, HEIGHT - (88 if you["slots"] else 58), 208, 8
        canvas.bar(gauge, you["stamina"] / 100, ORANGE if you["winded"] else CYAN)


def draw_prompts(canvas: Canvas, view: View, at: Vector2) -> None:
    for row, (key, words) in enumerate(_prompts(view)):
        width = fonts.width(words, fonts.SMALL) + (fonts.width(key, 12) + 18 if key else 0)
        box = FRect(0, 0, width + 18, 26).move_to(center=(at.x, at.y + 30 * row))
        canvas.box(GLASS, box, 8)
        x = keycap(canvas, key, (box.x + 6, box.centery), "midleft").right + 7 if key else box.x + 9
        canvas.text(words, (x, box.centery), fonts.SMALL, TEXT if key else ORANGE)


def _prompts(view: View) -> list[tuple[str, str]]:
    item, prop, prompts = view["you"]["aimed_item"], aimed_prop(view), []
    if prop and not is_open(view, Act.USE):
        prompts.append(("", f"Hold {_NEEDS[prop['kind']]} for this"))
    elif prop and prop["kind"] == "coffin":
        prompts.append(("Hold right click", "Force the lid"))
    elif prop:
        potion = "Brew" if prop["progress"] == prop["goal"] else "Put the pumpkin in"
        prompts.append(("Right click", "Light the skull" if prop["kind"] == "skulls" else potion))
    if item:
        room = is_open(view, Act.PICK_UP)
        prompts.append(
            ("E", f"Pick up the {item['kind']}") if room else ("", "Your slots are full")
        )
    return prompts


def refusal(view: View, act: Act) -> str:
    """Why a press did nothing. It is empty where a prompt already says so, or nothing need."""
    you = view["you"]
    if is_doctor(view, you["seat"]) or act >= Act.SLOT_1:
        return ""
    if act == Act.PICK_UP:
        return "" if you["aimed_item"] else "Aim at an item within reach"
    if act == Act.USE:
        return "" if you["aimed_task"] else "Aim at a task of yours within reach"
    return "Your hand is empty" if act == Act.DROP else "Only a candle or a lantern can be lit"
