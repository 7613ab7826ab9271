"""What a holder adds to a stage: heat maps, undo and watching on; and play by touch alone."""

import functools

import numpy as np
import pygame
import pytest
from games import SHIPPED
from plague_player import read

from playfield.core.engine.match import Match
from playfield.core.registry import find_entry, load_game
from playfield.core.setup import Setup, level_names
from playfield.render.canvas import Canvas
from playfield.render.scene import Chances
from playfield.render.stage.stage import Stage


class Table:
    """A match and a stage, joined as the app joins them, and a finger."""

    def __init__(self, name, seats=(0,), **options):
        self.match = Match(Setup.create(load_game(name), **options))
        self.masks = self.match.reset(0)[1]
        preview = functools.partial(self.match.preview, seat=0)
        self.stage = Stage(find_entry(name).render_package, seats, preview, audible=False)
        self.stage.undo, self.states = self.undo, []
        self.surface = pygame.Surface((1280, 720), 0, 32)
        self.show()

    @property
    def scene(self):
        return self.stage.scene

    def show(self):
        self.stage.show(self.match.describe(0))
        self.stage.draw(self.surface)

    def undo(self, steps):
        self.match.set_state(self.states[-steps])
        del self.states[-steps:]
        self.stage.show(self.match.describe(0))

    def touch(self, kind, target):
        spot = self.scene.ui.box_of(target).center if isinstance(target, str) else target
        self.stage.handle(pygame.event.Event(kind, pos=tuple(spot), button=1, touch=True))
        self.stage.draw(self.surface)

    def tap(self, *targets):
        for target in targets:
            spot = self.scene.ui.box_of(target).center if isinstance(target, str) else target
            self.touch(pygame.MOUSEBUTTONDOWN, spot)
            self.touch(pygame.MOUSEBUTTONUP, spot)
            self.play()

    def play(self):
        while self.scene.orders[0]:
            self.stage.advance(1)
            self.states.append(self.match.get_state())
            self.match.engine.actions[0, 0], self.match.ticks = self.stage.poll(0)
            self.match.step()
            assert not self.match.illegal[0]
            self.show()

    def cells(self, mark):
        board, rows = self.scene.board, self.scene.view["map"]
        return [board.centre((x, y)) for x, y in board.cells() if rows[y][x] == mark]


@pytest.mark.parametrize("entry", SHIPPED, ids=lambda entry: entry.name)
def test_every_action_has_a_name_and_a_likely_one_shows(entry):
    table = Table(entry.name, seats=())
    mask = table.masks[0]
    names = [table.scene.action_name(index) for index in np.flatnonzero(mask)]
    assert len(set(names)) == len(names)
    assert not any(table.scene.action_name(n).startswith("Action") for n in range(len(mask)))
    chances = np.zeros(len(mask))
    chances[np.flatnonzero(mask)[1]] = 0.87
    table.stage.chances = Chances(0, chances)
    assert "87%" in read(table.stage, table.surface)


def test_the_heat_of_a_cell_lies_on_that_cell():
    table = Table("gem-defense", seats=(), level="1")
    assert table.scene.action_name(29 + 16 * 2 + 5) == "Cell 5, 2"
    assert table.scene.action_box(29 + 16 * 2 + 5).center == table.scene.board.centre((5, 2))


def test_gem_defense_by_touch_with_undo():
    table = Table("gem-defense", level="1")
    start, (first, second, *_) = table.match.state_hash(), table.cells("o")
    table.tap("Gem tower", "Cancel", first)
    assert table.scene.view["towers"] == []
    table.tap("Gem tower")
    table.touch(pygame.MOUSEBUTTONDOWN, first)  # a finger previews, and builds where it lifts
    table.touch(pygame.MOUSEBUTTONUP, second)
    table.play()
    built = table.match.state_hash()
    table.tap("Red gem")
    (tower,) = table.scene.view["towers"]
    assert tower["gem"]
    assert table.scene.board.centre((tower["x"], tower["y"])) == second
    for earlier in (built, start, start):
        table.tap("Undo")
        assert table.match.state_hash() == earlier
    table.tap("Red gem", "Blue gem", "Bag 1", "Bag 2", "Start")
    assert [gem["parts"] for gem in table.scene.view["bag"] if gem] == [2]
    assert table.scene.ui.find("Undo") is None


def test_squad_defense_by_touch_with_undo():
    table = Table("squad-defense", level="1")
    start, cell = table.match.state_hash(), table.cells(".")[2]
    one = next(it for it in table.scene.view["characters"] if it["stands_on"] == "ground")
    table.tap(one["key"], cell, cell + pygame.Vector2(0, 60))
    assert [it["unit"]["facing"] for it in table.scene.view["characters"] if it["unit"]] == ["down"]
    table.tap("Undo")
    assert table.match.state_hash() == start


def test_the_dungeon_and_survival_by_touch():
    dungeon = Table("treasure-dungeon")
    door = dungeon.scene.view["doors"][0]["to"]
    dungeon.tap("Door 1")
    assert dungeon.scene.view["room"] == door
    field = Table("survival")
    way = 1 if field.scene.view["heroes"][0]["x"] > 0 else 2
    field.touch(pygame.MOUSEBUTTONDOWN, field.scene.action_box(way).center)
    assert list(field.scene.orders[0]) == [way]


def test_a_tip_shows_only_while_a_finger_is_down():
    table = Table("gem-defense", level="1")
    table.touch(pygame.MOUSEBUTTONDOWN, (50, 28))
    assert "Each monster" in read(table.stage, table.surface)
    table.touch(pygame.MOUSEBUTTONUP, (50, 28))
    assert "Each monster" not in read(table.stage, table.surface)


@pytest.mark.parametrize("game", ["gem-defense", "squad-defense"])
def test_a_tower_defence_runs_at_up_to_four_times_the_speed(game):
    stage, speeds = Table(game, level="1").stage, []
    for _ in range(3):
        stage.handle(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_f))
        speeds.append(stage.speed)
    assert speeds == [2, 4, 1]


def test_the_hint_covers_no_slab_in_any_level(monkeypatch):
    boxes, text = [], Canvas.text

    def record(canvas, words, *arguments, **options):
        box = text(canvas, words, *arguments, **options)
        boxes.extend([box.inflate(32, 10)] * str(words).startswith("Build your first"))
        return box

    monkeypatch.setattr(Canvas, "text", record)
    for level in level_names(load_game("gem-defense"))[:10]:
        table = Table("gem-defense", level=level)
        board = table.scene.board
        slabs = [board.tile(board.cell_at(spot)).scale_by(0.86) for spot in table.cells("o")]
        assert boxes.pop().collidelistall(slabs) == [], level


def test_a_level_with_no_grass_does_not_ask_for_grass():
    table = Table("gem-defense", level="1")
    table.tap("Gem tower", table.cells("#")[20])
    assert "Build on a stone slab" in (words := read(table.stage, table.surface))
    assert "grass" not in words


def test_after_dying_in_survival_one_can_watch_to_the_end():
    table = Table("survival")
    match, stage = table.match, table.stage

    def step():
        for seat in range(1, len(match.playing)):
            match.engine.actions[0, seat] = match.suggest("scripted", seat)
        match.step()
        stage.show(match.describe(None))

    while not stage.result:
        step()
    assert stage.can_watch_on
    stage.watch_on()
    stage.handle(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_f))
    assert (stage.result, stage.speed) == (None, 2)
    while not match.ended:
        step()
    assert stage.result.won is False
    assert not stage.can_watch_on


@pytest.mark.parametrize("game", ["gem-defense", "squad-defense"])
def test_help_lists_undo_only_where_there_is_one(game):
    table = Table(game, level="1")
    table.stage.helping = True
    assert "Undo an order" in read(table.stage, table.surface)
    table.stage.undo = None
    assert "Undo" not in read(table.stage, table.surface)
