"""Ranges, and the effects that traits and abilities are composed from, as a config gives them."""

from collections.abc import Iterable
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from ...core.config import PlacedError, Settings
from ...core.errors import hint
from ..defense.units import AS_SHARE, Factor, Fraction, Interval, Seconds
from .state import CELLS, WIDTH

Change = Annotated[float, Field(ge=-1, le=20), AS_SHARE]  # -0.7 is 70% less
Text = Annotated[str, Field(max_length=200)]
Name = Annotated[str, Field(min_length=1, max_length=40)]

MAX_EFFECTS = 6  # in one trait or ability
SPECIAL_AREAS = ("self", "board", "range", "target")

# For each effect: the keys that it needs, and the area that it has unless it names one.
_NEEDS = {
    "stats": ((), "self"),
    "range": (("range",), None),
    "targets": (("count",), "self"),
    "damage": (("power",), "range"),
    "stun": (("seconds",), "range"),
    "slow": (("by", "seconds"), "range"),
    "push": (("cells",), "range"),
    "heal": (("power",), "self"),
    "shield": (("power",), "self"),
    "charge": (("seconds",), "self"),
    "currency": (("amount",), None),
    "barrier": (("seconds",), "range"),
}
_STATS = ("attack", "defence", "speed", "block", "pierce")
_LASTING = ("stats", "range", "targets")
_ON_ENEMIES = ("damage", "stun", "slow", "push")


def offsets_of(drawing: str) -> list[tuple[int, int]]:
    """The (ahead, aside) of each cell of a range, which is drawn facing right."""
    rows = [row for line in drawing.lower().splitlines() if (row := "".join(line.split()))]
    marks = [(x, y, mark) for y, row in enumerate(rows) for x, mark in enumerate(row)]
    for x, y, mark in marks:
        if mark not in "@x.":
            raise ValueError(
                f"row {y + 1}, column {x + 1} is {mark!r}. "
                "A range is made of: @ the character, x in range, . out of range"
            )
        if len(rows[y]) != len(rows[0]):
            raise ValueError(f"row {y + 1} has {len(rows[y])} cells, but row 1 has {len(rows[0])}")
    origins = [(x, y) for x, y, mark in marks if mark == "@"]
    if len(origins) != 1:
        raise ValueError(f"needs exactly one @ for the character, and has {len(origins)}")
    offsets = [(x - origins[0][0], y - origins[0][1]) for x, y, mark in marks if mark != "."]
    if len(offsets) > CELLS or max(abs(step) for pair in offsets for step in pair) >= WIDTH:
        raise ValueError(f"may have at most {CELLS} cells, each within {WIDTH - 1} of the @")
    return offsets


def _checked_drawing(drawing: str) -> str:
    offsets_of(drawing)
    return drawing


Drawing = Annotated[str, Field(max_length=4000), AfterValidator(_checked_drawing)]


def check_name(place: str, what: str, name: str, known: Iterable[str]) -> None:
    """Raises `PlacedError` unless `name` is known."""
    if name not in (known := list(known)):
        raise PlacedError(place, f"unknown {what} {name!r}. {hint(name, known)}")


class EffectSettings(Settings):
    """One effect of a trait or an ability. `do` says what it does, and so which keys it takes.

    - `stats`: changes allies' `attack`, `defence`, `speed`, `block` or `pierce`. 0.3 is 30% more,
      and changes add up. `pierce` is the share of defence that is ignored.
    - `range`: replaces the character's `range`.
    - `targets`: attacks or heals `count` at once.
    - `damage`: hits enemies for `power` times the character's attack.
    - `stun`: stops enemies moving and attacking for `seconds`.
    - `slow`: slows enemies' movement `by` a share, for `seconds`. The strongest slow counts.
    - `push`: moves walkers so many `cells` the way that the character faces, but never into a base.
    - `heal`, `shield`: gives allies `power` times the character's attack. A shield lasts until it
      is spent, and the larger of two counts.
    - `charge`: brings allies' abilities `seconds` nearer.
    - `currency`: earns an `amount`.
    - `barrier`: raises one for `seconds`, on a cell that the player picks. It is for abilities
      only.

    The first three last for the ability's `duration`, or always in a trait. The others, but for
    `barrier`, happen `when` something does. With `every = 3`, that is each third time.

    - `start` (the default): as the ability is used, or for a trait as the character is placed.
    - `hit`, `struck`, `kill`: as it hits or heals, is attacked, or kills. An effect on enemies then
      goes to that `target`, or to a pattern laid around it.
    - `second`: each second.

    An `area` is `self`, `range` (the character's own), `board`, `target` or a name from `[ranges]`.
    The default is `range` for a barrier and for effects on enemies, and else `self`.
    """

    do: Literal[
        "stats", "range", "targets", "damage", "stun", "slow",
        "push", "heal", "shield", "charge", "currency", "barrier",
    ]  # fmt: skip
    when: Literal["start", "hit", "struck", "kill", "second"] = "start"
    every: Annotated[int, Field(ge=1, le=100)] = 1
    area: str | None = None

    attack: Change | None = None
    defence: Change | None = None
    speed: Annotated[float, Field(ge=-0.9, le=20), AS_SHARE] | None = None
    block: Annotated[int, Field(ge=-20, le=20)] | None = None
    pierce: Fraction | None = None
    range: str | None = None
    count: Annotated[int, Field(ge=1, le=20)] | None = None
    power: Factor | None = None  # times the character's attack
    seconds: Interval | None = None
    by: Fraction | None = None
    cells: Annotated[int, Field(ge=1, le=WIDTH)] | None = None
    amount: Annotated[int, Field(ge=1, le=10_000)] | None = None

    @property
    def lasts(self) -> bool:
        return self.do in _LASTING

    @property
    def has_target(self) -> bool:
        return self.do in _ON_ENEMIES and self.when in ("hit", "struck", "kill")

    @property
    def reaches(self) -> str:
        """`area`, or its default."""
        return self.area or ("target" if self.has_target else _NEEDS[self.do][1] or "self")

    @model_validator(mode="after")
    def _check_fit(self) -> Self:
        needs, usual_area = _NEEDS[self.do]
        takes = [*(needs or _STATS), *(["area"] if usual_area else [])]
        takes += [] if self.lasts or self.do == "barrier" else ["when", "every"]
        given = self.model_dump(exclude_defaults=True).keys() - {"do"}
        for key in sorted(given - set(takes)):
            raise PlacedError(key, f"does not go with {self.do!r}, which takes {', '.join(takes)}")
        for key in sorted(set(needs) - given):
            raise PlacedError(key, f"is missing, and {self.do!r} needs it")
        if self.do == "stats" and given.isdisjoint(_STATS):
            raise ValueError(f"'stats' needs at least one of {', '.join(_STATS)}")
        if self.every > 1 and self.when == "start":
            raise PlacedError("every", "needs a `when` that comes again and again")
        if self.area == "target" and not self.has_target:
            raise PlacedError("area", "only an effect on enemies, on a hit or a blow, has a target")
        return self


class PowerSettings(Settings):
    name: Name
    text: Text = ""  # for the tooltip
    effects: Annotated[list[EffectSettings], Field(min_length=1, max_length=MAX_EFFECTS)]

    def check_ranges(self, place: str, ranges: Iterable[str]) -> None:
        for index, effect in enumerate(self.effects):
            here = f"{place}.effects[{index}]"
            check_name(f"{here}.area", "area", effect.reaches, [*SPECIAL_AREAS, *ranges])
            if effect.range is not None:
                check_name(f"{here}.range", "range", effect.range, ["self", "board", *ranges])


class TraitSettings(PowerSettings):
    @model_validator(mode="after")
    def _check_passive(self) -> Self:
        for index, effect in enumerate(self.effects):
            if effect.do == "barrier":
                raise PlacedError(f"effects[{index}].do", "only an ability can raise a barrier")
        return self


class AbilitySettings(PowerSettings):
    charge: Interval  # counted from the end of the last use
    first_charge: Seconds | None = None  # after being placed; by default, as `charge`
    duration: Seconds = 0

    @model_validator(mode="after")
    def _check_timing(self) -> Self:
        if sum(effect.do == "barrier" for effect in self.effects) > 1:
            raise PlacedError("effects", "an ability raises at most one barrier")
        for effect in self.effects:
            if (effect.lasts or effect.when != "start") and self.duration < 0.2:
                raise PlacedError("duration", f"is needed, or {effect.do!r} would never apply")
        return self
