"""One scored episode of a language model, and the journal that keeps the finished ones."""

import dataclasses
import hashlib
import json
import re
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...core.files.documents import read_document, write_document
from ...envs.seating.lineup import Lineup
from ..evaluate.playing import Outcome, play_group
from .conversation import Conversation, Message
from .pictures import Camera
from .policy import Ask, TextPolicy

FORMAT_VERSION = 2  # in version 1, a run has no `code`, and an episode does not count its moves

_RUN, _EPISODE = "llm-run", "llm-episode"


class Episode(NamedTuple):
    outcome: Outcome
    transcripts: dict[str, list[Message]]  # by seat


class _Recorder(TextPolicy):
    def __init__(self, ask: Ask, camera: Camera | None) -> None:
        super().__init__(ask, camera)
        self.ended: list[Conversation] = []

    def on_end(self, conversation: Conversation) -> None:
        self.ended.append(conversation)


def play_episode(lineup: Lineup, seed: int, ask: Ask, camera: Camera | None) -> Episode:
    """Plays `seed` just as `evaluate` does for any agent, with `ask` in the agent's seats."""
    policy = _Recorder(ask, camera)
    (outcome,) = play_group(dataclasses.replace(lineup, agent=policy), [seed], record=True)
    names = lineup.setup.plan.seats
    transcripts = {names[it.match.engine.seat or 0]: it.transcript for it in policy.ended}
    return Episode(outcome, dict(sorted(transcripts.items())))


class Journal:
    """The finished episodes of one run, by seed. With a folder, each is written as it ends."""

    def __init__(self, settings: dict[str, Any], code: str, folder: Path | None = None) -> None:
        """`code` is the fingerprint of the functions that play."""
        self.settings, self.code, self.folder = settings, code, folder
        self.outdated: Path | None = None  # an unfinished run that differs only in its code
        self.episodes: dict[int, Episode] = {}  # without their transcripts, which are large

    @classmethod
    def open(cls, log_dir: Path, settings: dict[str, Any], code: str) -> "Journal":
        """The unfinished run with these settings and code, if `log_dir` has one. Else a new run."""
        name = re.sub(r"[^\w.]+", "-", f"{settings['game']} {settings['agent']}")[:80]
        journal = cls(settings, code)
        for number in count(1):
            journal.folder = folder = log_dir / f"{name}-{digest(settings)}-{number}"
            if (folder / "run.json").exists():
                run = read_document(folder / "run.json", _RUN, FORMAT_VERSION)
                if run["finished"]:
                    continue
                if run.get("code", code) != code:
                    journal.outdated = folder
                    continue
                for file in folder.glob("episodes/[0-9]*.json"):
                    journal._remember(_read_episode(file))
            journal._write_run(finished=False)
            return journal
        raise AssertionError

    def add(self, episode: Episode) -> None:
        outcome = episode.outcome
        if self.folder:
            body = vars(outcome) | {
                "actions": np.asarray(outcome.actions).tolist(),
                "transcripts": episode.transcripts,
            }
            file = self.folder / "episodes" / f"{outcome.seed}.json"
            write_document(file, _EPISODE, FORMAT_VERSION, body)
        self._remember(episode)

    def finish(self) -> None:
        """A later run with the same settings will start anew."""
        self._write_run(finished=True)

    def _remember(self, episode: Episode) -> None:
        self.episodes[episode.outcome.seed] = episode._replace(transcripts={})

    def _write_run(self, finished: bool) -> None:
        if self.folder:
            body = {"settings": self.settings, "code": self.code, "finished": finished}
            write_document(self.folder / "run.json", _RUN, FORMAT_VERSION, body)


def digest(settings: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()[:8]


def _read_episode(file: Path) -> Episode:
    body = read_document(file, _EPISODE, FORMAT_VERSION)
    fields = {it.name: body[it.name] for it in dataclasses.fields(Outcome) if it.name in body}
    fields["actions"] = np.array(body["actions"], np.int64)
    return Episode(Outcome(**fields), body["transcripts"])
