"""The bots' styles. A seat plays as `SCRIPTED` in a style that is only for the other side."""

from enum import IntEnum


class Style(IntEnum):
    SCRIPTED = 0
    CAMPER = 1  # a doctor waits by the first task that it finds
    IDLE = 2  # does nothing
    RECKLESS = 3  # a survivor never flees, and a doctor never hides
    TIMID = 4  # a survivor flees from further away, and leaves any work to do so
    AMBUSHER = 5  # a doctor creeps up under cover, and waits where it lost its prey
    PATROLLER = 6  # a doctor goes round the village in the open, and follows only near lights
    GUARD = 7  # a doctor keeps to the pumpkin patches, once the last tasks are near
    HASTY = 8  # a survivor sprints everywhere, and flees late
    DECOY = 9  # the healthiest survivor draws the doctor away from the others


STYLES = tuple(style.name.lower() for style in Style)
