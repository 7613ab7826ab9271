"""What a player has chosen about controls and the picture. The app saves and restores it."""

from dataclasses import dataclass, field


@dataclass
class Preferences:
    MOST = 10  # of the two scales below, which start at 0

    # Only the bindings that were changed, as {"stage.pause": [pygame.K_p]}. See `keys.KeyMap`.
    keys: dict[str, list[int]] = field(default_factory=dict)
    mouse_speed: int = 5  # of looking about in the first person
    brightness: int = 5  # of a scene that is set in the dark
    first_person: bool = True  # whether a game that has such a view starts in it

    @property
    def exposure(self) -> float:
        """What `brightness` multiplies the light by."""
        return 1.14 ** (self.brightness - 5)


preferences = Preferences()
