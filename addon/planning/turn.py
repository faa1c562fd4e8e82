"""One line in its place in the conversation, and the cues that planners hang on it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..model.chance import stable_hash, stream
from ..model.details import Detail
from ..model.score import Behavior, Phase, SyncRef
from ..model.transcript import Spoken, Utterance


@dataclass(frozen=True)
class Cue:
    """A behaviour, and what its sync points are tied to."""

    line: str
    behavior: Behavior
    ties: Mapping[str, SyncRef]


@dataclass(frozen=True)
class Turn:
    spoken: Spoken
    speaker: str
    addressee: str
    listeners: tuple[str, ...]
    next_speaker: str | None
    span: tuple[float, float]
    """Its share of the timeline. The spans of all turns leave no gap."""
    seed: tuple[int, int]
    """The bake's seed and this line's take."""
    props: tuple[str, ...] = ()
    """The scene's other objects, which can be looked and pointed at."""
    vigour: float = 0.0
    """How much the speaker's mood stills or stirs the body, from -1 to 1."""

    @property
    def id(self) -> str:
        return self.utterance.line.id

    @property
    def utterance(self) -> Utterance:
        return self.spoken.utterance

    @property
    def present(self) -> tuple[str, ...]:
        return (self.speaker, *self.listeners)

    def scene_time(self, audio_time: float) -> float:
        return self.spoken.audio_start + audio_time

    def at(self, time: float) -> SyncRef:
        """A scene time as an offset from the speech, so that it moves when the line does."""
        return SyncRef(f"{self.id}:speech", "start", max(time, 0.0) - self.spoken.start)

    def stream(self, *purpose: object) -> np.random.Generator:
        return stream(*self.seed, self.id, *purpose)

    def noise(self, *purpose: object) -> int:
        return stable_hash(*self.seed, self.id, *purpose)

    def cue(
        self,
        character: str,
        name: str,
        kind: str,
        lexeme: str | None,
        cause: str,
        detail: Detail,
        phases: Sequence[Phase],
        **ties: SyncRef,
    ) -> Cue:
        """`name` need be unique only among this character's cues in this turn."""
        owner = "" if character == self.speaker else f"{character}."
        identity = f"{self.id}:{owner}{name}"
        behavior = Behavior(identity, character, kind, lexeme, cause, detail, tuple(phases))
        return Cue(self.id, behavior, ties)
