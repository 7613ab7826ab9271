"""A visitor's ways with the level editor."""

import pygame

from playfield.app.editor.opening import Opener
from playfield.app.editor.page import EditorPage
from playfield.app.menus.catalogue import menu_of
from playfield.app.menus.choices import GameChoices
from playfield.core.registry import load_game
from playfield.render.level_editor import Button, Number, Pick


def new_level(me, name):
    me.click("Start")
    while not me.find(menu_of(name).title):
        me.click("Page >")
    me.click(menu_of(name).title, "Your levels", "New level")
    return me.page


def opener(me, name):
    return Opener(GameChoices(me.app, load_game(name)), me.app.folder)


def open_file(me, name, file):
    me.app.push(EditorPage(me.app, opened := opener(me, name), opened.file(file)))
    me.wait()
    return me.page


def paint(me, tool, *cells, **options):
    me.click(tool)
    me.drag(*map(me.page.editor.board.centre, cells), **options)


def edit_at_random(editor, data, dice):
    """One stroke, or one field of the side panel."""
    editor.arrange(data, pygame.FRect(0, 0, 700, 500))
    cells = editor.board.cells()
    if "rooms" in data:  # most of a dungeon's grid is rock
        cells = [(x, y) for x, y in cells if 1 < x < 5 and 1 < y < 5]
    if dice.random() < 0.5:
        tool = dice.choice([editor.eraser, *(it.name for it in editor.tools)])
        editor.paint(data, tool, dice.sample(cells, dice.randint(1, 2)))
        return
    field = dice.choice(dice.choice(dice.choice(list(editor.tabs(data).values()))))
    if isinstance(field, Button):
        field.enabled and field.press()
    elif isinstance(field, Number):
        low = max(1, int(field.low))
        number = dice.randint(low, max(low, min(9, field.high)))
        field.set(dice.choice([number, None if field.blank else low]))
    else:
        field.set(dice.choice(field.values)[0] if isinstance(field, Pick) else 'a "b" \\ é')
