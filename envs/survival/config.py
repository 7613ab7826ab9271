"""Survival's config, and `Rules`: the same numbers as the compiled rules read them."""

import unicodedata
from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainSerializer,
    WrapValidator,
    model_validator,
)

from ...core.compile.packing import Packed, pack, setting
from ...core.compile.records import Array, Record, f32, i8, i16, i32
from ...core.config import PlacedError, Settings
from ...core.streams import CERTAIN
from .bots.styles import STYLES, STYLES_IN_ROTATION, Style
from .bots.team_styles import TEAM_STYLES
from .state import ITEMS, KINDS, MAX_LEVEL, Kind

MAX_SIDE = 512
MAX_HEROES = 1024
MAX_SIGHT = 7
ANY = -1  # no seat, or a value that is left to chance

# With these bounds a stat stays within 32 bits, even with the best meal in every round.
Stat = Annotated[int, Field(ge=1, le=1_000_000)]
Effect = Annotated[int, Field(ge=0, le=1000)]
Rounds = Annotated[int, Field(ge=1, le=100_000)]
Coordinate = Annotated[int, Field(ge=0, lt=MAX_SIDE)]
Share = Annotated[int, Field(ge=0, le=CERTAIN)]
Weight = Annotated[float, Field(ge=-1e6, le=1e6)]


def _lower_case(word: Any) -> Any:
    return word.strip().lower() if isinstance(word, str) else word


def _check_name(name: str) -> str:
    if not name.strip() or any(unicodedata.category(c) in ("Cc", "Cs", "Zl", "Zp") for c in name):
        raise ValueError(f"should be one line of visible text, not {name!r}")
    return name.strip()


def _check_range(value: Any, parse: Any) -> tuple[int, int]:
    if not isinstance(value, list | tuple):
        if type(value) is not int or value < 1:
            raise ValueError(f"should be a whole number above 0, or [low, high], not {value!r}")
        value = (value, value)
    low, high = parse(value)
    if low > high:
        raise ValueError(f"should be [low, high], not [{low}, {high}]")
    return low, high


def _count_or_list(least: int, most: int) -> WrapValidator:
    """Takes a count or a list. A union would give an error for each of the two forms."""

    def check(value: Any, parse: Any) -> Any:
        if isinstance(value, list | tuple):
            count, value = len(value), parse(value)
        elif isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0:
            count = value = int(value)
        else:
            raise ValueError(f"should be a count or a list, not {value!r:.60}")
        if not least <= count <= most:
            raise ValueError(f"there must be from {least} to {most:,}, not {count:,}")
        return value

    return WrapValidator(check)


class Entry(Settings):
    """A listed hero or consumable. What it leaves out is drawn at random."""

    x: Coordinate | None = None
    y: Coordinate | None = None


class HeroEntry(Entry):
    name: Annotated[str, Field(max_length=40), AfterValidator(_check_name)] | None = None
    health: Stat | None = None
    power: Stat | None = None


KindName = Literal["broccoli", "orange", "rice", "pizza", "mushroom", "beer"]


class ConsumableEntry(Entry):
    kind: Annotated[KindName, BeforeValidator(_lower_case)] | None = None
    level: Annotated[int, Field(ge=1, le=MAX_LEVEL)] | None = None


class Effects(Settings):
    broccoli_health: Effect = setting("Gained for each level")
    orange_health: Effect = setting("Gained for each level")
    orange_power: Effect = setting("Gained for each level")
    rice_power: Effect = setting("Gained for each level")
    pizza_power: Effect = setting("Gained, whatever its level")
    mushroom_health: Effect = setting("Lost in each turn")
    beer_power: Effect = setting("Lost in each turn")


class Odds(Settings):
    broccoli: Share
    orange: Share
    rice: Share
    pizza: Share
    mushroom: Share
    beer: Share

    @model_validator(mode="after")
    def _check_any(self) -> Self:
        if not any(dict(self).values()):
            raise ValueError("at least one kind needs odds above 0")
        return self


class ZoneSettings(Settings):
    drain: Effect = setting("Health lost in a turn begun outside the zone. With 0 there is no zone")
    delay: Rounds = setting("Rounds before it first closes by a ring")
    pace: Rounds = setting("Rounds between rings")
    last_radius: int = setting("It stops closing at this radius", ge=0, le=MAX_SIDE)
    last_stand: Rounds = setting("Rounds for which it then stays, before it is gone")


class Rewards(Settings):
    place: Weight = setting(
        "For each place, once it is sure, or at a team's end. At 1, it is the score"
    )
    win: Weight = setting("For winning")
    kill: Weight = setting("For each fight won")
    health: Weight = setting("For each point gained, or charged for each point lost")
    power: Weight = setting("Likewise")


def _as_given(value: Any) -> Any:
    return value if isinstance(value, int) else [entry.model_dump() for entry in value]


# Each holds a count or a tuple of entries.
Heroes = Annotated[tuple[HeroEntry, ...], _count_or_list(2, MAX_HEROES), PlainSerializer(_as_given)]
Consumables = Annotated[
    tuple[ConsumableEntry, ...], _count_or_list(0, MAX_SIDE**2), PlainSerializer(_as_given)
]


class Config(Settings):
    width: int = setting("Of the field, in cells", ge=1, le=MAX_SIDE)
    height: int = setting("Of the field, in cells", ge=1, le=MAX_SIDE)
    heroes: Heroes = setting("A count, or a list of `{ name, health, power, x, y }`")
    teams: int = setting(
        "How many. They share the heroes equally, in seat order. With 0 each plays for itself",
        0,
        ge=0,
        le=MAX_HEROES // 2,
    )
    support: Share = setting("How much of 10,000 of its power a teammate adds to a fight", 9000)
    consumables: Consumables | None = setting("A count, or a list of `{ kind, level, x, y }`", None)
    plenty: Share = setting("Without `consumables`: how many of 10,000 free cells hold one")
    regrowth: Share = setting("How many grow back each round, for 10,000 cells of the zone")
    health: Annotated[tuple[Stat, Stat], WrapValidator(_check_range)] = setting(
        "At the start: a number, or `[low, high]`"
    )
    power: Annotated[tuple[Stat, Stat], WrapValidator(_check_range)] = setting(
        "At the start: a number, or `[low, high]`"
    )
    shuffle_turns: bool = setting("The order of turns is drawn at the start")
    rotate_turns: bool = setting("After each round, the hero that moved first goes last", False)
    fair_starts: bool = setting(
        "Equal heroes, on a field that looks the same from each of them", False
    )
    sight: int = setting("A hero sees this many cells each way", ge=1, le=MAX_SIGHT)
    step_limit: Rounds = setting("Rounds, after which the episode is truncated")
    effects: Effects
    odds: Odds = setting("The weight of each kind, where the kind is drawn")
    zone: ZoneSettings
    rewards: Rewards

    @model_validator(mode="after")
    def _check_room(self) -> Self:
        cells, heroes = self.width * self.height, count_of(self.heroes)
        field = f"a field of {self.width} x {self.height} has only {cells:,} cells"
        if heroes > cells:
            raise PlacedError("heroes", f"{heroes:,} heroes do not fit: {field}")
        if heroes + self.consumable_count > cells:
            raise PlacedError(
                "consumables",
                f"{self.consumable_count:,} consumables and {heroes:,} heroes do not fit: {field}",
            )
        if self.teams and (self.teams == 1 or heroes % self.teams or heroes == self.teams):
            raise PlacedError(
                "teams",
                f"needs 2 teams or more, all with the same number of heroes and at least 2. "
                f"{heroes:,} heroes do not make {self.teams}",
            )
        if self.fair_starts:
            _check_fair_starts(self)
        entries = {
            f"{key}[{index}]": entry
            for key in ("heroes", "consumables")
            for index, entry in enumerate(listed(getattr(self, key)))
        }
        _check_lines(entries, _check_cells(entries, self.width, self.height), self)
        return self

    def limit_steps(self, steps: int) -> dict[str, int]:
        """The overrides that truncate an episode after so many steps."""
        return {"step_limit": steps}

    @property
    def team_size(self) -> int:
        """A hero that plays for itself is a team of one."""
        return count_of(self.heroes) // self.teams if self.teams else 1

    @property
    def consumable_count(self) -> int:
        if self.consumables is not None:
            return count_of(self.consumables)
        heroes = count_of(self.heroes)
        count = (self.width * self.height - heroes) * self.plenty // CERTAIN
        return count - count % heroes if self.fair_starts else count


class Level(Settings):
    """A field, heroes and consumables in place of the config's."""

    width: int | None = None
    height: int | None = None
    shuffle_turns: bool | None = None
    heroes: Heroes | None = None
    consumables: Consumables | None = None


def count_of(entries: int | tuple[Any, ...]) -> int:
    return entries if isinstance(entries, int) else len(entries)


def listed(entries: int | tuple[Any, ...] | None) -> tuple[Any, ...]:
    return entries if isinstance(entries, tuple) else ()


def _check_fair_starts(config: Config) -> None:
    """Each hero gets one of the turned and mirrored copies of a part of the field."""
    side, heroes, count = config.width, count_of(config.heroes), config.consumable_count
    on_mirror_lines = 2 * side + side % 2 * (2 * side - 3) if heroes == 8 else side % 2
    for wrong, need in (
        (config.teams, "a game without teams. Teams always start alike"),
        (listed(config.heroes) or listed(config.consumables), "counts of heroes and consumables"),
        (heroes not in (2, 4, 8), "2, 4 or 8 heroes"),
        (side != config.height, "a square field"),
        (count % heroes, "the same number of consumables for each hero"),
        (heroes + count > side * side - on_mirror_lines, "a larger field, or fewer consumables"),
    ):
        if wrong:
            raise PlacedError("fair_starts", f"needs {need}")


def _check_cells(entries: dict[str, Entry], width: int, height: int) -> dict[Any, str]:
    """Returns which entry holds each cell that was named in full."""
    taken: dict[Any, str] = {}
    for place, entry in entries.items():
        for axis, value, size in (("x", entry.x, width), ("y", entry.y, height)):
            if value is not None and value >= size:
                raise PlacedError(
                    f"{place}.{axis}", f"{value} is off the field, where {axis} ends at {size - 1}"
                )
        cell = entry.x, entry.y
        if None not in cell and taken.setdefault(cell, place) != place:
            raise PlacedError(place, f"is on the same cell as {taken[cell]}, {cell}")
    return taken


def _check_lines(entries: dict[str, Entry], taken: dict[Any, str], config: Config) -> None:
    """An entry with only an x or only a y must find room, wherever the entries before it land."""
    columns, rows = Counter(x for x, _ in taken), Counter(y for _, y in taken)
    crossing = {entry.x for entry in entries.values() if entry.x is not None and entry.y is None}
    for place, entry in entries.items():
        if entry.x is not None and entry.y is None:
            columns[entry.x] += 1
            if columns[entry.x] > config.height:
                raise PlacedError(place, f"column {entry.x} has no free cell left")
        elif entry.y is not None and entry.x is None:
            rows[entry.y] += 1
            if rows[entry.y] + sum((x, entry.y) not in taken for x in crossing) > config.width:
                raise PlacedError(place, f"row {entry.y} may have no free cell left: give x too")


class Placement(Record):
    """A hero or a listed consumable to place. What is `ANY` is drawn at random."""

    health: i32
    power: i32
    seat: i16  # `ANY` for a consumable
    x: i16
    y: i16
    kind: i8
    level: i8


class Rules(Packed):
    settings = Config
    odds: Annotated[Array[i32], KINDS]
    stride: i32  # a row of `Field.cells`, with its margins
    team_size: i32
    sides: i32  # the teams, or without any the heroes
    split: i32  # `ANY` if heroes or consumables are listed
    food: i32  # consumables at the start, and the most that there ever are
    # By item: what it adds, or as a negative number what it takes over all its turns.
    health_gain: Annotated[Array[i32], ITEMS]
    power_gain: Annotated[Array[i32], ITEMS]
    health_observed: Annotated[Array[f32], ITEMS]  # the same, as an observation has it
    power_observed: Annotated[Array[f32], ITEMS]
    close_margin: i32  # a `fight_margin` that one good meal can overturn
    placements: Array[Placement]  # those with the fewest cells to choose from come first
    team_of_seat: Array[i16]  # quicker than a division
    styles: Array[Style]  # the bot's weights


def rules_of(config: Config, split: int) -> Rules:
    """`split` is an index in `SPLITS`."""
    levels = range(1, MAX_LEVEL + 1)
    health, power = zip(*(_gain(config.effects, k, n) for k in Kind for n in levels), strict=True)
    styles = STYLES_IN_ROTATION if config.rotate_turns else STYLES
    return pack(
        Rules,
        config,
        team_size=config.team_size,
        team_of_seat=[seat // config.team_size for seat in range(count_of(config.heroes))],
        sides=config.teams or count_of(config.heroes),
        stride=config.width + 2 * config.sight,
        split=ANY if listed(config.heroes) or listed(config.consumables) else split,
        food=config.consumable_count,
        health_gain=health,
        power_gain=power,
        health_observed=_observed(health),
        power_observed=_observed(power),
        close_margin=2 * max(power),
        placements=_placements(config),
        styles=[(TEAM_STYLES if config.teams else styles)[name] for name in STYLES],
    )


def _gain(effects: Effects, kind: Kind, level: int) -> tuple[int, int]:
    """What an item adds to health, and to power."""
    return {
        Kind.BROCCOLI: (effects.broccoli_health * level, 0),
        Kind.ORANGE: (effects.orange_health * level, effects.orange_power * level),
        Kind.RICE: (0, effects.rice_power * level),
        Kind.PIZZA: (0, effects.pizza_power),
        Kind.MUSHROOM: (-effects.mushroom_health * level, 0),
        Kind.BEER: (0, -effects.beer_power * level),
    }[kind]


def _observed(gains: tuple[int, ...]) -> list[float]:
    """Food runs from 0 to 1, and poison from -0.5 to -1, so that mild poison is far from 0."""
    return [
        gain / max(gains) if gain > 0 else gain and -0.5 - 0.5 * gain / min(gains) for gain in gains
    ]


def _placements(config: Config) -> list[dict[str, int]]:
    heroes = listed(config.heroes) or [HeroEntry()] * count_of(config.heroes)
    placements = [_placement(entry, seat) for seat, entry in enumerate(heroes)]
    placements += [_placement(entry, ANY) for entry in listed(config.consumables)]
    return sorted(placements, key=lambda placement: (placement["x"] == ANY, placement["y"] == ANY))


def _placement(entry: HeroEntry | ConsumableEntry, seat: int) -> dict[str, int]:
    given = {key: value for key, value in entry if value is not None and key != "name"}
    if "kind" in given:
        given["kind"] = Kind[given["kind"].upper()]
    return dict.fromkeys(Placement.__annotations__, ANY) | given | {"seat": seat}
