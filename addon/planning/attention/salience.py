"""Moving things draw the eye, until it is used to them."""

from collections.abc import Collection

import numpy as np

from ...model.rotations import angle
from .belief import Sighting
from .temper import SalienceTemper
from .view import View


class Salience:
    def __init__(self, temper: SalienceTemper) -> None:
        self.moving: dict[str, Sighting] = {}
        """What is seen to move, or is being glanced at."""
        self._temper = temper
        self._glanced: dict[str, float] = {}

    def observe(self, view: View, unheeded: Collection[str], glanced: str | None) -> None:
        sight, now, before = view.sight, view.time, self.moving
        names = {*sight.stirred(now), *([glanced] if glanced else [])} - {view.who, *unheeded}
        self.moving = {}
        for name in sorted(names):
            if (place := view.find(name)) is not None:
                old = before.get(name)
                self.moving[name] = (
                    old.after(place, now) if old else Sighting(now, place, 0 * place)
                )

    def pull(self, sighting: Sighting, view: View) -> float:
        """From 0 to 1, by how fast it crosses the view."""
        soon = sighting.ahead(sighting.time + 0.1) - view.eye
        degrees = 10 * np.degrees(angle(sighting.place - view.eye, soon))
        return min(float(degrees) / self._temper.speed, 1.0)

    def strongest(self, view: View, resistance: float) -> str | None:
        """What is worth a glance, which then counts as given."""
        pulls = {
            name: self.pull(one, view) * self._novelty(name, view)
            for name, one in self.moving.items()
        }
        name = max(pulls, key=pulls.__getitem__, default=None)
        if name is None or pulls[name] <= self._temper.threshold + resistance:
            return None
        self._glanced[name] = view.time
        return name

    def _novelty(self, name: str, view: View) -> float:
        since = view.time - self._glanced.get(name, -np.inf)
        return float(1 - 0.5 ** (since / self._temper.habit))
