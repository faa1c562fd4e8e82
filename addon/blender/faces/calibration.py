"""Turns a family's recipes into poses, sized by what they do to the lips."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from ...model.face_rig import Move, Pose
from ...retarget.face.families import Recipe
from ...retarget.face.mixing import PARTING, opening
from .bench import posed, scaled
from .bones import BoneFace
from .lips import LipProbe, lip_gap
from .sources import Source

WIDE = 0.3  # a pose with this much jaw is sized by its opening
SHUT_TRIAL = 0.25  # closing shapes are sized to undo an open jaw, so they are tried gently
BONE_LIMIT = 1.3  # bones have no slider to stop them
# Units that can part the lips. They are taken to do so where no lips can be found to measure.
PARTING_UNITS = ("au9", "au10", "au12", "au15", "au16", "au18", "au20", "au25", "au26")
GUESSED_GAP = 0.03


@dataclass(frozen=True)
class Player:
    """Makes poses from whatever was cast."""

    roles: Mapping[str, Sequence[Source]]
    bones: BoneFace | None

    def pose(self, recipe: Recipe) -> Pose | None:
        """None if nothing plays any of the recipe's roles."""
        moves: list[Move] = []
        limits = []
        for role, weight in recipe.use.items():
            trials = [source.trial() for source in self.roles.get(role, ()) if source.off is None]
            # Keys that follow one driver would each make the same move.
            distinct = {move.channel.control: move for trial in trials for move in trial.moves}
            moves += scaled(distinct.values(), weight)
            limits += [trial.limit / abs(weight) for trial in trials if weight]
        for role, nudge in recipe.move.items() if self.bones else ():
            moves += self.bones.moves(role, nudge) if self.bones else ()
        makes = dict(recipe.makes) or dict.fromkeys(recipe.units, 1.0)
        return Pose(tuple(moves), makes, min(limits, default=BONE_LIMIT)) if moves else None


@dataclass(frozen=True)
class Gauge:
    """Reads the lips' gap in face widths. Without a probe it goes by the tables."""

    probe: LipProbe | None

    def gap(self, moves: Sequence[Move] = ()) -> float:
        if self.probe is None:
            return 0.0
        with posed(moves):
            return round(lip_gap(self.probe) / self.probe.face_width, 4)

    def change(self, pose: Pose, weight: float = 1.0) -> float:
        weight = min(weight, pose.limit)
        return (self.gap(scaled(pose.moves, weight)) - self.gap()) / weight

    def speech(self, pose: Pose) -> Pose:
        """A jaw that opens wider than speech needs is used in part; a weak one as it was made."""
        if self.probe is None:
            gap = opening(pose.makes)
            return replace(pose, gap=gap)
        gap = self.change(pose)
        excess = (gap + self.gap()) / opening(pose.makes) if pose.makes.get("jaw", 0) >= WIDE else 1
        if excess > 1:
            makes = dict(pose.makes)
            # Rounding is as the artist made it; the extra opening is all jaw.
            makes["jaw"] += (excess - 1) * opening(pose.makes) / opening({"jaw": 1.0})
            pose = replace(pose, makes=makes)
        return replace(pose, gap=gap)

    def feature(self, pose: Pose) -> Pose:
        if not any(unit.partition(".")[0] in PARTING_UNITS for unit in pose.makes):
            return pose
        return replace(pose, gap=self.change(pose) if self.probe else GUESSED_GAP)

    def shut(self, pose: Pose | None) -> Pose | None:
        if pose is None or (gap := self.change(pose, SHUT_TRIAL)) > -PARTING:
            return None
        return replace(pose, gap=gap)
