"""The keys of the viewer. Pause, speed and help are those of every game."""

import pygame

from ...render.keys import KeyAction, KeyMap

VIEWER_KEYS = KeyMap(
    "viewer",
    "Replays",
    KeyAction("back", "Skip back", (pygame.K_LEFT,)),
    KeyAction("forward", "Skip forward", (pygame.K_RIGHT,)),
    KeyAction("step_back", "One step back", (pygame.K_COMMA,)),
    KeyAction("step_forward", "One step forward", (pygame.K_PERIOD,)),
    KeyAction("start", "Go to the start", (pygame.K_HOME,)),
    KeyAction("end", "Go to the end", (pygame.K_END,)),
    KeyAction("thoughts", "Show what the agent thinks", (pygame.K_a,)),
    KeyAction("enlarge", "Enlarge what it observes", (pygame.K_o,)),
    KeyAction("seat", "Follow another seat", (pygame.K_v,)),
    KeyAction("take_over", "Take over from here", (pygame.K_t,)),
)
