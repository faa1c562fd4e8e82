"""Reads the World from a scene."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

import bpy
import numpy as np
from bpy.types import Object, Scene

from ..model.arrays import Floats
from ..model.clock import Clock
from ..model.rotations import continuous
from ..model.stage import Track
from ..model.stroke import SIDES
from ..model.world import Person, Thing, World
from ..retarget.character import Character
from ..retarget.legs import can_stand, leg_length
from .sampling import may_move

MOST_TRIANGLES = 2000
"""For one object. A finer one keeps its largest, which are what hides and bars."""
SOLIDS = ("MESH", "CURVE", "SURFACE", "FONT", "META")
ANKLE = 0.09
"""Its height above the ground, in leg lengths."""


def survey(
    scene: Scene,
    characters: Mapping[str, Character],
    names: Collection[str],
    clock: Clock,
    times: Floats,
) -> World:
    """`characters` were sampled at `times`, and `names` are the scene's other objects."""
    people = {name: _person(character, times) for name, character in characters.items()}
    return World(people, dict(_things(scene, [scene.objects[n] for n in names], clock, times)))


def _person(character: Character, times: Floats) -> Person:
    def track(values: Floats) -> Track:
        return Track(times[: len(values)], values)

    head, puppet = character.figure, character.puppet
    if puppet is None or not puppet.has("hips"):
        return Person(head, head.eyes, head.facing, {}, 0.0, 0.0, 0.0)
    places = puppet.pose.positions
    leg = leg_length(puppet) if can_stand(puppet) else 0.0
    ankles = [places[role][0, 2] for role in puppet.skeleton.present("foot.L", "foot.R")]
    hands = {side: track(places[f"hand.{side}"]) for side in SIDES if puppet.has(f"hand.{side}")}
    arms = [
        puppet.distance(upper, lower) + puppet.distance(lower, hand)
        for upper, lower, hand in ((f"upper_arm.{s}", f"forearm.{s}", f"hand.{s}") for s in SIDES)
        if puppet.has(upper, lower, hand)
    ]
    facing, floor = track(continuous(puppet.axes("hips"))), min(ankles, default=0.0) - ANKLE * leg
    return Person(head, track(places["hips"]), facing, hands, floor, leg, max(arms, default=0.0))


def _things(
    scene: Scene, objects: list[Object], clock: Clock, times: Floats
) -> Iterator[tuple[str, Thing]]:
    was = scene.frame_current, scene.frame_subframe
    try:
        scene.frame_set(clock.origin)
        shapes = {one: _triangles(one) for one in objects}
        states = {one: [_state(one)] for one in objects}
        moving = [one for one in objects if may_move(one, set())]
        for frame in range(1, len(times) if moving else 0):
            scene.frame_set(clock.origin + frame)
            for one in moving:
                states[one].append(_state(one))
    finally:
        scene.frame_set(was[0], subframe=was[1])
    for one in objects:
        rows, own = np.array(states[one]), times[: len(states[one])]
        shown = None if rows[:, 7].all() else Track(own, rows[:, 7:])
        place, turn = Track(own, rows[:, :3]), Track(own, continuous(rows[:, 3:7]))
        yield (
            one.name,
            Thing(place, turn, shapes[one], shown, one.parent.name if one.parent else None),
        )


def _state(one: Object) -> list[float]:
    place, turn, _ = one.matrix_world.decompose()
    return [*place[:], *turn[:], float(not one.hide_render)]


def _triangles(one: Object) -> Floats:
    if one.type not in SOLIDS:
        return np.empty((0, 3, 3))
    evaluated = one.evaluated_get(bpy.context.evaluated_depsgraph_get())
    mesh: Any = evaluated.to_mesh()
    if mesh is None:
        return np.empty((0, 3, 3))
    points = np.empty(3 * len(mesh.vertices), np.float32)
    corners = np.empty(3 * len(mesh.loop_triangles), np.int32)
    mesh.vertices.foreach_get("co", points)
    mesh.loop_triangles.foreach_get("vertices", corners)
    evaluated.to_mesh_clear()
    scaled = points.reshape(-1, 3) * np.array(one.matrix_world.to_scale())
    triangles = scaled[corners.reshape(-1, 3)]
    sides = triangles[:, 1:] - triangles[:, :1]
    areas = np.linalg.norm(np.cross(sides[:, 0], sides[:, 1]), axis=1)
    return np.asarray(triangles[np.argsort(-areas, kind="stable")[:MOST_TRIANGLES]])
