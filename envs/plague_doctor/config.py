"""Plague Doctor's config, in tiles, seconds and degrees, and `Rules`: the same as whole numbers."""

import math
from typing import Annotated, Self

from pydantic import Field, model_validator

from ...core.compile.packing import Packed, Unit, pack, setting
from ...core.compile.records import Array, f32, i16, i32
from ...core.config import PlacedError, Settings
from .state import (
    FULL_STAMINA,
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
    ItemKind,
    Point,
    TaskKind,
    Tile,
)

_BOX_MARGIN = 0.5  # tiles, for the rounding of headings
_SKULL_RING = 0.33  # tiles from the middle of the plinth


def _length(tiles: float) -> int:
    return round(tiles * TILE)


def _ticks(seconds: float) -> int:
    return round(seconds * TICK_RATE)


def _speed(tiles_a_second: float) -> int:
    return round(tiles_a_second * TILE / TICK_RATE)


def _half_cosine(degrees: float) -> int:
    """The cosine of half an arc, out of `UNIT`."""
    return round(UNIT * math.cos(math.radians(degrees / 2)))


_IN_TILES, _IN_TICKS = Unit("tiles", _length), Unit("seconds", _ticks)

# Under half a tile a tick, so that nobody can step through a wall.
Speed = Annotated[float, Field(ge=0.1, le=12), Unit("tiles a second", _speed)]
Distance = Annotated[float, Field(ge=0, le=30), _IN_TILES]
Slack = Annotated[float, Field(ge=0.15, le=1), _IN_TILES]
Seconds = Annotated[float, Field(ge=0.1, le=600), _IN_TICKS]
Arc = Annotated[float, Field(ge=10, le=180), Unit("degrees", _half_cosine)]
Count = Annotated[int, Field(ge=0, le=24)]
Weight = Annotated[float, Field(ge=-1000, le=1000)]


class Role(Settings):
    health: int = setting("A doctor's is shown, and never lost", ge=1, le=10_000)
    walk: Speed = setting("Its speed")
    sprint: Speed = setting("Its speed while it has stamina")
    sprint_seconds: Seconds = setting("From full stamina to none")
    rest_seconds: Seconds = setting("From no stamina to full")
    cone: Arc = setting("How wide it sees")
    dark_sight: Distance = setting("How far it sees with no light")
    wall_sight: Distance = setting("How far it sees while it stands against a wall and faces it")


class Tasks(Settings):
    skulls: Count = setting("Groups of skulls, for each survivor")
    coffins: Count = setting("For each survivor")
    potions: Count = setting("For each survivor")
    win_percent: int = setting(
        "Of everyone's tasks, rounded up, wins for the survivors", ge=1, le=100
    )
    skulls_in_group: int = setting("To light", ge=1, le=MAX_SKULLS)
    coffin_seconds: tuple[Seconds, Seconds] = setting(
        "The shortest and the longest work at a coffin"
    )

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.coffin_seconds[0] > self.coffin_seconds[1]:
            raise PlacedError("coffin_seconds", "should give the shorter time first")
        if self.skulls + self.coffins + self.potions == 0:
            raise ValueError("should give each survivor at least one task")
        return self


class Items(Settings):
    spare_candles: Count = setting("Beyond one for each survivor")
    spare_crowbars: Count = setting("Beyond one for each survivor")
    spare_pumpkins: Count = setting("Beyond five for each potion")
    lanterns: Count = setting("They start alight, in the lanes")
    reach: Annotated[float, Field(ge=1.2, le=4), _IN_TILES] = setting(
        "To pick up an item or to use a prop"
    )
    item_slack: Slack = setting("How far the line of aim may pass from the middle of an item")
    skull_slack: Slack = setting("Likewise of a skull")
    prop_slack: Slack = setting("Likewise of a prop")


class Sight(Settings):
    all_round: Distance = setting("How far a player sees outside its cone too")
    toward_light: Distance = setting("How far it sees whatever stands in a pool of light")
    with_candle: Distance = setting("How far it sees with one alight in its hand")
    with_lantern: Distance = setting("Likewise")
    candle_pool: Distance = setting("The radius of its light")
    lantern_pool: Distance = setting("Likewise")


class Blow(Settings):
    damage: int = setting("Of the doctor's blow", ge=1, le=10_000)
    reach: Annotated[float, Field(ge=0.3, le=4), _IN_TILES] = setting("How far it strikes")
    arc: Arc = setting("How wide it strikes")
    recovery_seconds: Seconds = setting("Until the doctor can strike again")
    recovery_speed: Speed = setting("The doctor's, while it recovers from a blow that landed")
    rush_seconds: Annotated[float, Field(ge=0, le=600), _IN_TICKS] = setting(
        "Whoever is struck runs faster for this long"
    )
    rush_speed: Speed = setting("Its speed then")


class Rewards(Settings):
    win: Weight = setting("For winning, to the whole side, its dead included")
    loss: Weight = setting("For losing, likewise")
    progress: Weight = setting(
        "For one task, in parts as it is done. Work done again earns nothing"
    )
    team_task: Weight = setting("For any task done, to every survivor")
    supply: Weight = setting("For taking an item that a task needs. Dropping it takes this back")
    approach: Weight = setting("For each tile gained on the route to the lead, less those lost")
    damage_dealt: Weight = setting("To the doctor, for one whole health. Healing takes it back")
    damage_taken: Weight = setting("To that survivor, likewise")


class Config(Settings):
    survivors: int = setting("They have the first seats", ge=1, le=8)
    doctors: int = setting("They have the last seats", ge=1, le=3)
    ticks_per_step: int = setting("There are 30 ticks to a second", ge=1, le=30)
    time_limit: Annotated[float, Field(ge=0.1, le=7200), _IN_TICKS] = setting(
        "Then the episode is truncated, and nobody wins"
    )
    view_radius: int = setting("Of the square of tiles in an observation", ge=1, le=WIDTH)
    alert_bots: bool = setting(
        "The scripted players look all round as they walk, and not only ahead", False
    )
    wary_bots: bool = setting("A wounded scripted survivor plays as a `timid` one", False)
    tracking: bool = setting(
        "A doctor's lead, and so its bot, keeps to one survivor and guesses where it has run", False
    )
    healing: int = setting("The health that a living survivor regains each second", 0, ge=0, le=100)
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


class RoleRules(Packed):
    settings = Role
    stamina_spent: i32  # in a tick of sprinting
    stamina_regained: i32
    sight_boxes: Annotated[Array[Box], HEADINGS]  # `Player.glance`, from (0, 0)


class Rules(Packed):
    """The config in ticks and 512ths of a tile."""

    settings = Config
    split: i32  # or NONE on a level from a file
    roles: Annotated[Array[RoleRules], 2]  # survivor, doctor
    task_counts: Annotated[Array[i32], TaskKind]  # of each survivor
    needed: i32  # tasks for a win
    item_counts: Annotated[Array[i32], ItemKind]
    lights: i32  # items that can burn
    light_sight: Annotated[Array[i32], ItemKind]
    pools: Annotated[Array[i32], ItemKind]  # the radius of its light
    tile_values: Annotated[Array[f32], Tile]  # in the default observation
    heading_x: Annotated[Array[i16], HEADINGS]
    heading_y: Annotated[Array[i16], HEADINGS]
    skull_offsets: Annotated[Array[Point], MAX_SKULLS]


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


def _role_rules(role: Role, sight: Sight) -> RoleRules:
    return pack(
        RoleRules,
        role,
        dark_sight=_length(max(role.dark_sight, sight.all_round)),
        stamina_spent=-(-FULL_STAMINA // _ticks(role.sprint_seconds)),
        stamina_regained=-(-FULL_STAMINA // _ticks(role.rest_seconds)),
        sight_boxes=[_sight_box(heading, role, sight) for heading in range(HEADINGS)],
    )


def rules_of(config: Config, split: int) -> Rules:
    """`split` is an index in `SPLITS`, or NONE for a level from a file."""
    tasks, sight = config.tasks, config.sight
    headings, skulls = _ring(HEADINGS, UNIT), tasks.skulls_in_group
    return pack(
        Rules,
        config,
        split=split,
        roles=[_role_rules(role, sight) for role in (config.survivor, config.doctor)],
        task_counts=[tasks.skulls, tasks.coffins, tasks.potions],
        needed=-(-config.task_count * tasks.win_percent // 100),
        item_counts=config.item_counts,
        lights=config.item_counts[ItemKind.CANDLE] + config.items.lanterns,
        light_sight=[_length(sight.with_candle), 0, 0, _length(sight.with_lantern)],
        pools=[_length(sight.candle_pool), 0, 0, _length(sight.lantern_pool)],
        tile_values=[_tile_value(tile) for tile in Tile],
        heading_x=[heading["x"] for heading in headings],
        heading_y=[heading["y"] for heading in headings],
        skull_offsets=_ring(skulls, _SKULL_RING * TILE * (skulls > 1)),
    )
