"""The file of a submission."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, Field, model_validator

from ...core.config import validate
from ...core.files.disk import PathLike
from ...core.files.documents import read_document, write_document
from ...core.files.setup_files import SetupFile
from ..evaluate.playing import MAX_EPISODES
from ..migrations import migrated_submission

FORMAT_VERSION = 2
RERUN, REPLAY = "rerun", "replay"

_MOST_RUNS = 100


class Episode(BaseModel, strict=True):
    seed: int
    score: float
    steps: Annotated[int, Field(ge=1)]


class Moves(BaseModel, strict=True):
    episodes: Annotated[list[Episode], Field(min_length=1, max_length=MAX_EPISODES)]
    actions: str


class Network(BaseModel, strict=True):
    name: Annotated[str, Field(pattern=r"^[^/\\]+\.(safetensors|onnx)$")]  # of its file
    sha256: str
    data: str | None = None  # the file in base64, unless it is large or ships with Playfield


class Entry(BaseModel, strict=True):
    """One agent, or one training seed of a method. It has one of these three."""

    built_in: str | None = None
    network: Network | None = None
    moves: Moves | None = None

    @model_validator(mode="after")
    def _check_one(self) -> Self:
        if sum(it is not None for it in (self.built_in, self.network, self.moves)) != 1:
            raise ValueError("needs one of built_in, network and moves")
        return self


class Submission(BaseModel, strict=True):
    playfield_version: str
    track: str
    track_version: int
    rules: SetupFile
    result: dict[str, Any]  # the claim: what `evaluate` gave, or its mean across seeds
    entries: Annotated[list[Entry], Field(min_length=1, max_length=_MOST_RUNS)]

    @property
    def evidence(self) -> str:
        return REPLAY if any(it.moves for it in self.entries) else RERUN

    def save(self, path: PathLike) -> None:
        entries = [it.model_dump(exclude_none=True) for it in self.entries]
        write_document(path, "submission", FORMAT_VERSION, self.model_dump() | {"entries": entries})

    @classmethod
    def load(cls, path: PathLike) -> Self:
        body = read_document(path, "submission", FORMAT_VERSION)
        return validate(cls, migrated_submission(body), path)
