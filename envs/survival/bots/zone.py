"""What a cell is worth to a bot, for where it lies in the zone."""

from ....core.compile.compiler import rule
from ..config import Rules
from ..state import Field, Hero
from .styles import Style

_SOON = 3  # rounds


@rule
def score_zone(field: Field, rules: Rules, style: Style, hero: Hero, x: int, y: int) -> int:
    zone = field.zone
    if rules.zone.drain == 0 or zone.radius < 0:
        return 0
    radius = zone.radius - (zone.wait == 1)  # as it will be when it next drains
    across, down = abs(x - zone.x), abs(y - zone.y)
    steps_outside = max(0, across - radius) + max(0, down - radius)
    ring = max(0, min(radius - max(across, down), len(style.ring) - 1))
    score = style.ring[ring] - style.inward * (across + down)
    if zone.wait <= _SOON:
        score += style.closing * (ring == 0)
    if steps_outside > 0:
        drained = 100 * steps_outside * rules.zone.drain // (hero.health + 1)
        score += (
            style.outside * steps_outside + style.drained * drained + style.fatal * (drained >= 100)
        )
    return score
