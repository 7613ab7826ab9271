"""Plague Doctor's config, in tiles, seconds and degrees, and `Rules`: the same as whole numbers."""

import math
from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from ...core.compile.records import Array, Record, f32, i16, i32, load
from ...core.config import PlacedError, Settings
from .state import (
    HEADINGS,
    MAX_ITEMS,
    MAX_SKULLS,
    MAX_TASKS,
    PUMPKINS_A_POTION,
    TICK_RATE,
    TILE,
    UNIT,
    WIDTH,
    Box,
    Point,
    Tile,
)

FULL_STAMINA = 1 << 20
_BOX_MARGIN = 0.5  # tiles, for the rounding of headings
_SKULL_RING = 0.33  # tiles from the middle of the plinth

# Under half a tile a tick, so that nobody can step through a wall.
Speed = Annotated[float, Field(ge=0.1, le=12)]
Distance = Annotated[float, Field(ge=0, le=30)]
Slack = Annotated[float, Field(ge=0.15, le=1)]
Seconds = Annotated[float, Field(ge=0.1, le=600)]
Arc = Annotated[float, Field(ge=10, le=180)]
Count = Annotated[int, Field(ge=0, le=24)]
Weight = Annotated[float, Field(ge=-1000, le=1000)]


class Role(Settings):
    health: Annotated[int, Field(ge=1, le=10_000)]
    walk: Speed
    sprint: Speed
    sprint_seconds: Seconds
    rest_seconds: Seconds
    cone: Arc
    dark_sight: Distance
    wall_sight: Distance


class Tasks(Settings):
    skulls: Count
    coffins: Count
    potions: Count
    win_percent: Annotated[int, Field(ge=1, le=100)]
    skulls_in_group: Annotated[int, Field(ge=1, le=MAX_SKULLS)]
    coffin_seconds: tuple[Seconds, Seconds]

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.coffin_seconds[0] > self.coffin_seconds[1]:
            raise PlacedError("coffin_seconds", "should give the shorter time first")
        if self.skulls + self.coffins + self.potions == 0:
            raise ValueError("should give each survivor at least one task")
        return self


class Items(Settings):
    spare_candles: Count
    spare_crowbars: Count
    spare_pumpkins: Count
    lanterns: Count
    reach: Annotated[float, Field(ge=1.2, le=4)]
    item_slack: Slack
    skull_slack: Slack
    prop_slack: Slack


class Sight(Settings):
    all_round: Distance
    toward_light: Distance
    with_candle: Distance
    with_lantern: Distance
    candle_pool: Distance
    lantern_pool: Distance


class Blow(Settings):
    damage: Annotated[int, Field(ge=1, le=10_000)]
    reach: Annotated[float, Field(ge=0.3, le=4)]
    arc: Arc
    recovery_seconds: Seconds
    recovery_speed: Speed
    rush_seconds: Annotated[float, Field(ge=0, le=600)]
    rush_speed: Speed


class Rewards(Settings):
    win: Weight
    loss: Weight
    progress: Weight
    team_task: Weight
    supply: Weight
    approach: Weight
    damage_dealt: Weight
    damage_taken: Weight


class Config(Settings):
    survivors: Annotated[int, Field(ge=1, le=8)]
    doctors: Annotated[int, Field(ge=1, le=3)]
    ticks_per_step: Annotated[int, Field(ge=1, le=30)]
    time_limit: Annotated[float, Field(ge=0.1, le=7200)]
    view_radius: Annotated[int, Field(ge=1, le=WIDTH)]
    alert_bots: bool = False
    survivor: Role
    doctor: Role
    tasks: Tasks
    items: Items
    sight: Sight
    blow: Blow
    rewards: Rewards

    def limit_steps(self, steps: int) -> dict[str, float]:
        """The overrides that truncate an episode after so many steps."""
        return {"time_limit": steps * self.ticks_per_step / TICK_RATE}

    @property
    def task_count(self) -> int:
        return self.survivors * (self.tasks.skulls + self.tasks.coffins + self.tasks.potions)

    @property
    def item_counts(self) -> tuple[int, int, int, int]:
        """By `ItemKind`."""
        survivors, items = self.survivors, self.items
        return (
            survivors + items.spare_candles,
            survivors + items.spare_crowbars,
            survivors * self.tasks.potions * PUMPKINS_A_POTION + items.spare_pumpkins,
            items.lanterns,
        )

    @model_validator(mode="after")
    def _check(self) -> Self:
        for place, count, most in (
            ("tasks", self.task_count, MAX_TASKS),
            ("items", sum(self.item_counts), MAX_ITEMS),
        ):
            if count > most:
                raise PlacedError(place, f"come to {count} in all, and a village holds {most}")
        if self.sight.all_round < self.items.reach + _SKULL_RING:
            least = self.items.reach + _SKULL_RING
            raise PlacedError(
                "sight.all_round", f"should be at least {least:g}, to show what is in reach"
            )
        return self


class RoleRules(Record):
    health: i32
    walk: i32
    sprint: i32
    stamina_spent: i32  # in a tick of sprinting
    stamina_regained: i32
    cone: i32  # the cosine of half of it, out of UNIT
    dark_sight: i32
    wall_sight: i32
    sight_boxes: Annotated[Array[Box], HEADINGS]  # `Player.glance`, from (0, 0)


class Weights(Record):
    win: f32
    loss: f32
    progress: f32
    team_task: f32
    supply: f32
    approach: f32
    damage_dealt: f32
    damage_taken: f32


class Rules(Record):
    """The config in ticks and 512ths of a tile."""

    split: i32  # or NONE on a level from a file
    survivors: i32
    tick_limit: i32
    view_radius: i32
    alert_bots: bool
    roles: Annotated[Array[RoleRules], 2]  # survivor, doctor
    task_counts: Annotated[Array[i32], 3]  # of each survivor, by `TaskKind`
    needed: i32  # tasks for a win
    skulls: i32
    shortest_coffin: i32
    longest_coffin: i32
    item_counts: Annotated[Array[i32], 4]
    lights: i32  # items that can burn
    reach: i32
    item_slack: i32
    skull_slack: i32
    prop_slack: i32
    all_round: i32
    toward_light: i32
    light_sight: Annotated[Array[i32], 4]  # by `ItemKind`
    pools: Annotated[Array[i32], 4]  # the radius of its light
    damage: i32
    blow_reach: i32
    blow_arc: i32
    recovery: i32
    recovery_speed: i32
    rush: i32
    rush_speed: i32
    weights: Weights
    tile_values: Annotated[Array[f32], len(Tile)]  # in the default observation
    heading_x: Annotated[Array[i16], HEADINGS]
    heading_y: Annotated[Array[i16], HEADINGS]
    skull_offsets: Annotated[Array[Point], MAX_SKULLS]


def _length(tiles: float) -> int:
    return round(tiles * TILE)


def _ticks(seconds: float) -> int:
    return round(seconds * TICK_RATE)


def _speed(tiles_a_second: float) -> int:
    return round(tiles_a_second * TILE / TICK_RATE)


def _half_cosine(degrees: float) -> int:
    return round(UNIT * math.cos(math.radians(degrees / 2)))


def _ring(count: int, radius: float) -> list[dict[str, int]]:
    turns = [math.tau * index / count for index in range(count)]
    return [{"x": round(radius * math.cos(t)), "y": round(radius * math.sin(t))} for t in turns]


def _sight_box(heading: int, role: Role, sight: Sight) -> dict[str, int]:
    far = (
        role.dark_sight,
        role.wall_sight,
        sight.toward_light,
        sight.with_candle,
        sight.with_lantern,
    )
    box = {}
    for side, degrees, sign in (
        ("right", 0, 1),
        ("bottom", 90, 1),
        ("left", 180, -1),
        ("top", 270, -1),
    ):
        off = abs((360 * heading / HEADINGS - degrees + 180) % 360 - 180)
        share = math.cos(math.radians(max(0, off - role.cone / 2)))
        box[side] = sign * _length(max(sight.all_round, max(far) * share) + _BOX_MARGIN)
    return box


def _tile_value(tile: Tile) -> float:
    """Open ground is 0, cover -0.5, what can be seen over 0.5, and walls and trees 1."""
    return ((tile >= Tile.WALL) + 2 * (tile >= Tile.PLINTH) - (tile >= Tile.EAVES)) / 2


def _role_rules(role: Role, sight: Sight) -> dict[str, Any]:
    return {
        "health": role.health,
        "walk": _speed(role.walk),
        "sprint": _speed(role.sprint),
        "stamina_spent": -(-FULL_STAMINA // _ticks(role.sprint_seconds)),
        "stamina_regained": -(-FULL_STAMINA // _ticks(role.rest_seconds)),
        "cone": _half_cosine(role.cone),
        "dark_sight": _length(max(role.dark_sight, sight.all_round)),
        "wall_sight": _length(role.wall_sight),
        "sight_boxes": [_sight_box(heading, role, sight) for heading in range(HEADINGS)],
    }


def rules_of(config: Config, split: int) -> Rules:
    """`split` is an index in `SPLITS`, or NONE for a level from a file."""
    tasks, items, sight, blow = config.tasks, config.items, config.sight, config.blow
    headings, skulls = _ring(HEADINGS, UNIT), tasks.skulls_in_group
    table = {
        "split": split,
        "survivors": config.survivors,
        "tick_limit": _ticks(config.time_limit),
        "view_radius": config.view_radius,
        "alert_bots": config.alert_bots,
        "roles": [_role_rules(role, sight) for role in (config.survivor, config.doctor)],
        "task_counts": [tasks.skulls, tasks.coffins, tasks.potions],
        "needed": -(-config.task_count * tasks.win_percent // 100),
        "skulls": skulls,
        "shortest_coffin": _ticks(tasks.coffin_seconds[0]),
        "longest_coffin": _ticks(tasks.coffin_seconds[1]),
        "item_counts": config.item_counts,
        "lights": config.item_counts[0] + items.lanterns,
        "reach": _length(items.reach),
        "item_slack": _length(items.item_slack),
        "skull_slack": _length(items.skull_slack),
        "prop_slack": _length(items.prop_slack),
        "all_round": _length(sight.all_round),
        "toward_light": _length(sight.toward_light),
        "light_sight": [_length(sight.with_candle), 0, 0, _length(sight.with_lantern)],
        "pools": [_length(sight.candle_pool), 0, 0, _length(sight.lantern_pool)],
        "damage": blow.damage,
        "blow_reach": _length(blow.reach),
        "blow_arc": _half_cosine(blow.arc),
        "recovery": _ticks(blow.recovery_seconds),
        "recovery_speed": _speed(blow.recovery_speed),
        "rush": _ticks(blow.rush_seconds),
        "rush_speed": _speed(blow.rush_speed),
        "weights": dict(config.rewards),
        "tile_values": [_tile_value(tile) for tile in Tile],
        "heading_x": [heading["x"] for heading in headings],
        "heading_y": [heading["y"] for heading in headings],
        "skull_offsets": _ring(skulls, _SKULL_RING * TILE * (skulls > 1)),
    }
    rules = Rules()
    load(rules, table)
    return rules
