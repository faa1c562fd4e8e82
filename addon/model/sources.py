"""Devices and sockets that a live performance listens to."""

from collections.abc import Sequence
from typing import Protocol

from .events import Event


class Source(Protocol):
    """A take keeps its events, so a bake opens no source and still hears the same."""

    def poll(self, now: float) -> Sequence[Event]:
        """What has come since the last call, timed no later than `now`. It never waits."""

    def close(self) -> None:
        """Let go of the device, and end any thread."""
