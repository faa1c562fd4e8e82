"""The one scheduler, for a bake and for live use alike."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from math import inf

from ..model.schedule import Schedule, Timed
from ..model.score import Behavior, Block, Constraint, Phase, SyncRef
from .network import ConflictError, Gap, Network
from .pegs import ORIGIN, Point

Step = tuple[Point, Point, Phase]


def solve(blocks: Iterable[Block], previous: Schedule | None = None, now: float = 0.0) -> Schedule:
    """Add blocks, which start `now`, to a schedule. Within a block, order changes nothing.

    Phases stay as near their preferred lengths as the constraints allow, and then everything
    starts as early as it can. A behaviour that cannot be scheduled is dropped with a warning.
    """
    previous = previous or Schedule()
    known = {timed.behavior.id: timed for timed in previous.behaviors}
    warnings = list(previous.warnings)
    for block in blocks:
        timed, complaints = _solve_block(block, known, now)
        known |= {one.behavior.id: one for one in timed}
        warnings += complaints
    in_order = sorted(known.values(), key=lambda one: (round(one.start, 6), one.behavior.id))
    return Schedule(tuple(in_order), tuple(warnings))


def _solve_block(
    block: Block, known: Mapping[str, Timed], now: float
) -> tuple[list[Timed], list[str]]:
    behaviors = {one.id: one for one in sorted(block.behaviors, key=lambda one: one.id)}
    if stray := _stray_reference(block, behaviors, known):
        return [], [f"{block.id} was refused: there is no {stray.behavior}:{stray.sync}"]
    ties = sorted(_gap(constraint, behaviors, known, now) for constraint in block.constraints)
    warnings: list[str] = []
    while True:
        try:
            network = Network(_own_gaps(behaviors.values(), now) + ties)
        except ConflictError as conflict:
            culprit = _culprit(conflict.gap, behaviors)
            if culprit is None or culprit.required:
                return [], [f"{block.id} was refused: its required timing is impossible"]
            warnings.append(f"{culprit.id} was dropped: its timing is impossible")
            del behaviors[culprit.id]
            ties = [tie for tie in ties if culprit.id not in (tie.first[0], tie.second[0])]
        else:
            tied = {point for tie in ties for point in (tie.first, tie.second)}
            return _settle(network, list(behaviors.values()), tied), warnings


def _stray_reference(
    block: Block, behaviors: Mapping[str, Behavior], known: Mapping[str, Timed]
) -> SyncRef | None:
    def exists(ref: SyncRef) -> bool:
        if ref.behavior in behaviors:
            return ref.sync in behaviors[ref.behavior].syncs
        return not ref.behavior or (ref.behavior in known and ref.sync in known[ref.behavior].sync)

    refs = (ref for tie in block.constraints for ref in (tie.first, tie.second))
    return min((ref for ref in refs if not exists(ref)), default=None)


def _gap(
    tie: Constraint, behaviors: Mapping[str, Behavior], known: Mapping[str, Timed], now: float
) -> Gap:
    def locate(ref: SyncRef) -> tuple[Point, float]:
        if ref.behavior in behaviors:
            return (ref.behavior, ref.sync), ref.offset
        return ORIGIN, ref.offset + (known[ref.behavior].sync[ref.sync] if ref.behavior else now)

    (first, first_offset), (second, second_offset) = locate(tie.first), locate(tie.second)
    least = first_offset - second_offset
    return Gap(first, second, least, least if tie.relation == "at" else inf)


def _steps(behavior: Behavior) -> list[Step]:
    points = pairwise((behavior.id, sync) for sync in behavior.syncs)
    return [(*pair, phase) for pair, phase in zip(points, behavior.phases, strict=True)]


def _own_gaps(behaviors: Iterable[Behavior], now: float) -> list[Gap]:
    gaps = []
    for behavior in behaviors:
        gaps.append(Gap(ORIGIN, (behavior.id, "start"), now, inf))
        gaps += [Gap(a, b, phase.least, phase.most) for a, b, phase in _steps(behavior)]
    return gaps


def _culprit(gap: Gap, behaviors: Mapping[str, Behavior]) -> Behavior | None:
    """Of the behaviours in a conflict, the one to give up: speech and required ones last."""
    involved = [behaviors[name] for name, _ in (gap.first, gap.second) if name in behaviors]
    return max(
        involved, key=lambda one: (not one.required, one.kind != "speech", one.id), default=None
    )


def _settle(network: Network, behaviors: list[Behavior], tied: set[Point]) -> list[Timed]:
    for behavior in behaviors:
        for run in _runs(behavior, tied):
            _settle_run(network, run)
    holds = [step for behavior in behaviors for step in _steps(behavior) if step[2].hold]
    for first, second, phase in sorted(holds, key=lambda step: step[2].hold):
        network.settle(first, second, phase.preferred)
    return [
        Timed(one, {sync: network.settle(ORIGIN, (one.id, sync), -inf) for sync in one.syncs})
        for one in behaviors
    ]


def _runs(behavior: Behavior, tied: set[Point]) -> list[list[Step]]:
    """Its phases, cut wherever a constraint takes hold of it."""
    runs: list[list[Step]] = []
    for step in _steps(behavior):
        if not runs or step[0] in tied:
            runs.append([])
        runs[-1].append(step)
    return runs


def _settle_run(network: Network, run: list[Step]) -> None:
    """Squeeze or stretch the moving phases in proportion; where there are holds, only squeeze."""
    moving = [step for step in run if not step[2].hold]
    least, most = network.range(run[0][0], run[-1][1])
    rigid = sum(phase.preferred for *_, phase in moving if phase.least == phase.most)
    supple = sum(phase.preferred for *_, phase in moving) - rigid
    total = min(max(rigid + supple, least if len(moving) == len(run) else 0.0), most)
    scale = (total - rigid) / supple if supple > 0 else 1.0
    for first, second, phase in moving:
        network.settle(first, second, phase.preferred * scale)
