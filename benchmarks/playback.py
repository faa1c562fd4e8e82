"""Times a baked scene's playback with its layers, and then with them flattened.

    python benchmarks/playback.py SCENE.blend [--frames 200]

CPU time of `frame_set`, as the least of three alternating passes: once as the scene is, and once
with no vertex moving, which leaves the cost of the animation alone.
"""

import argparse
import time
from contextlib import ExitStack
from pathlib import Path

import byplay

PASSES = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("scene", type=Path)
    parser.add_argument("--frames", type=int, default=200)
    arguments = parser.parse_args()
    from byplay.addon.blender.export.takes import make_quick
    from byplay.addon.blender.session import open_file

    scene = open_file(arguments.scene)
    frames = range(scene.frame_start, scene.frame_end + 1)[: arguments.frames]

    def frame_ms() -> float:
        scene.frame_set(frames[-1])
        began = time.process_time()
        for frame in frames:
            scene.frame_set(frame)
        return 1000 * (time.process_time() - began) / len(frames)

    costs: dict[tuple[str, bool], list[float]] = {}
    for _ in range(PASSES):
        for layered in (True, False):
            byplay.flatten(restore=layered)
            costs.setdefault(("whole scene", layered), []).append(frame_ms())
            with ExitStack() as undo:
                make_quick(list(scene.objects), undo)
                costs.setdefault(("animation alone", layered), []).append(frame_ms())
    for name in ("whole scene", "animation alone"):
        layers, flat = min(costs[name, True]), min(costs[name, False])
        print(f"{name}: {layers:.2f} ms layered, {flat:.2f} ms flat, {layers / flat:.2f} times")


if __name__ == "__main__":
    main()
