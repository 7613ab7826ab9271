"""Sound effects, synthesised from recipes. With no audio device they are silent."""

import contextlib
import io
import os
import time
import wave
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np
import pygame

from ..core.errors import InputError

MAX_VOLUME = 10
SAMPLE_RATE = 44_100
REPEAT_GAP = 0.07  # seconds; a volley is one sound, not twenty


class Tone(NamedTuple):
    """A note that slides from one pitch to another as it dies away."""

    wave: Literal["sine", "triangle", "square", "noise"]
    start_hz: float
    end_hz: float
    seconds: float
    gain: float = 0.3
    delay: float = 0


Sound = tuple[Tone, ...]


def melody(*pitches: float, beat: float = 0.08, ring: float = 0.25, gain: float = 0.25) -> Sound:
    return tuple(Tone("triangle", hz, hz, ring, gain, beat * n) for n, hz in enumerate(pitches))


CLICK: Sound = (Tone("sine", 900, 650, 0.05, 0.2),)
REFUSE: Sound = (Tone("square", 170, 150, 0.09, 0.12), Tone("square", 130, 110, 0.14, 0.12, 0.09))
STEP: Sound = (Tone("noise", 900, 400, 0.06, 0.12),)
BUILD: Sound = (Tone("sine", 190, 70, 0.16, 0.5), Tone("noise", 2200, 500, 0.1, 0.2))
SHOOT: Sound = (Tone("triangle", 950, 330, 0.09, 0.12),)
SWING: Sound = (Tone("noise", 1500, 6000, 0.13, 0.14),)
HIT: Sound = (Tone("noise", 3000, 700, 0.07, 0.16), Tone("sine", 240, 120, 0.07, 0.18))
BLAST: Sound = (Tone("noise", 1300, 120, 0.42, 0.36), Tone("sine", 110, 38, 0.35, 0.45))
HURT: Sound = (Tone("square", 260, 90, 0.3, 0.18), Tone("sine", 130, 55, 0.35, 0.4))
DEATH: Sound = (Tone("triangle", 420, 90, 0.18, 0.22),)
MAGIC: Sound = (Tone("sine", 420, 1700, 0.4, 0.18), Tone("sine", 630, 2550, 0.4, 0.1, 0.05))
COIN = melody(1175, 1568, beat=0.05, ring=0.14, gain=0.13)
HEAL = melody(587, 784, 988, beat=0.06, gain=0.15)
UPGRADE = melody(440, 554, 659, 880, beat=0.06)
ALARM = melody(196, 196, 294, beat=0.16, ring=0.4, gain=0.35)
WIN = melody(392, 523, 659, 784, 659, 1047, beat=0.12, ring=0.6)
LOSE = melody(392, 349, 311, 233, beat=0.22, ring=0.7)


def synthesise(sound: Sound, rate: int = SAMPLE_RATE) -> np.ndarray:
    """Mono samples within [-1, 1]."""
    samples = np.zeros(int(rate * max(tone.delay + tone.seconds for tone in sound)) + 2)
    for tone in sound:
        count, start = int(rate * tone.seconds), int(rate * tone.delay)
        cycles = np.cumsum(np.geomspace(tone.start_hz, tone.end_hz, count)) / rate
        attack = np.minimum(1, np.arange(count) / (0.004 * rate))  # a sudden start would click
        envelope = attack * np.linspace(1, 0, count) ** 2
        samples[start : start + count] += tone.gain * envelope * _wave(tone.wave, cycles)
    return np.tanh(samples)


def _wave(shape: str, cycles: np.ndarray) -> np.ndarray:
    if shape == "noise":  # a new random level each cycle, so that noise has a pitch too
        levels = np.random.default_rng(0).uniform(-1, 1, int(cycles[-1]) + 2)
        return np.interp(cycles, np.arange(len(levels)), levels)
    sine = np.sin(2 * np.pi * cycles)
    if shape == "triangle":
        return np.arcsin(sine) * 2 / np.pi
    return np.tanh(4 * sine) if shape == "square" else sine


class Speaker:
    """The process's one audio output, opened by the first sound."""

    def __init__(self) -> None:
        # Takes a sound and its gain in place of this machine's device, as a browser does.
        self.remote: Callable[[Sound, float], None] | None = None
        self._volume = 6
        self._missing = False
        self._made: dict[Sound, pygame.mixer.Sound] = {}
        self._last_played: dict[Sound, float] = {}

    @property
    def volume(self) -> int:
        """From 0 to 10. A change reaches the sounds that are playing."""
        return self._volume

    @volume.setter
    def volume(self, volume: int) -> None:
        if volume not in range(MAX_VOLUME + 1):
            raise InputError(f"volume must be a whole number from 0 to 10, not {volume!r}.")
        self._volume = int(volume)
        for made in self._made.values() if pygame.mixer.get_init() else ():
            made.set_volume(self._gain)

    @property
    def _gain(self) -> float:
        return (self._volume / MAX_VOLUME) ** 2  # the ear hears equal steps this way

    def play(self, sound: Sound) -> None:
        now = time.monotonic()
        if now - self._last_played.get(sound, -1) < REPEAT_GAP:
            return
        if not self._volume or not (self.remote or self._open()):
            return
        self._last_played[sound] = now
        if self.remote:
            self.remote(sound, self._gain)
            return
        if sound not in self._made:
            self._made[sound] = pygame.mixer.Sound(file=io.BytesIO(wav_of(sound)))
            pygame.register_quit(self._made.clear)
        self._made[sound].set_volume(self._gain)
        self._made[sound].play()

    def _open(self) -> bool:
        if not self._missing and not pygame.mixer.get_init():
            self._made.clear()
            # Importing PettingZoo on Linux asks for this long-gone driver, which means silence.
            if os.environ.get("SDL_AUDIODRIVER") == "dsp":
                del os.environ["SDL_AUDIODRIVER"]
            try:
                with _quiet_stderr():
                    pygame.mixer.init(SAMPLE_RATE, -16, 2, 512, allowedchanges=0)
                pygame.mixer.set_num_channels(24)
            except pygame.error:
                self._missing = True
        return not self._missing


def wav_of(sound: Sound) -> bytes:
    """A WAV file, which suits a browser, and the mixer however its owner opened it."""
    file = io.BytesIO()
    with wave.open(file, "wb") as writer:
        writer.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        writer.writeframes((synthesise(sound) * 32767).astype(np.int16).tobytes())
    return file.getvalue()


@contextlib.contextmanager
def _quiet_stderr() -> Iterator[None]:
    """ALSA prints a page of complaints, from C, on a machine with no sound card."""
    try:
        saved = os.dup(2)
    except OSError:  # a windowed process may have no stderr
        yield
        return
    sink = os.open(os.devnull, os.O_WRONLY)
    os.dup2(sink, 2)
    try:
        yield
    finally:
        os.dup2(saved, 2)
        os.close(saved)
        os.close(sink)


speaker = Speaker()
