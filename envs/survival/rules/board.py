"""Where things are: cells, and the zone."""

from ....core.compile.compiler import rule
from ..config import Rules
from ..state import Field


@rule
def cell_at(rules: Rules, x: int, y: int) -> int:
    """An index into `Field.cells`, for a place on the field or within sight of it."""
    return (y + rules.sight) * rules.stride + x + rules.sight


@rule
def on_field(rules: Rules, x: int, y: int) -> bool:
    return (x >= 0) & (x < rules.width) & (y >= 0) & (y < rules.height)


@rule
def zone_depth(field: Field, x: int, y: int) -> int:
    """How many rings of the zone lie outside a cell: 0 on its rim, and negative beyond it."""
    zone = field.zone
    return zone.radius - max(abs(x - zone.x), abs(y - zone.y))


@rule
def next_radius(field: Field, rules: Rules) -> int:
    """The zone's radius once it next closes."""
    return field.zone.radius - 1 if field.zone.radius > rules.zone.last_radius else -1
