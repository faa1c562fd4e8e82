"""Export the baked performance as glTF, FBX, ARKit curves or a flattened scene."""

from argparse import ArgumentParser

from ..tools.export import export
from .arguments import Arguments
from .console import Console

FLAGS = {
    "--per-line": "a clip for each line, from and to a neutral pose, with WAVs and a manifest",
    "--split": "as --per-line, with a file for each clip",
    "--changed-only": "with --split, leave the clips whose keys and sound are as they were",
    "--face-only": "move only the face and the eyes",
    "--mesh-free": "leave the meshes out, but keep the curves of their shape keys",
    "--whole-scene": "also props, cameras and lights",
    "--from-zero": "start the clip at time 0, not at the scene's first frame number",
}


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("scene", metavar="SCENE.blend")
    add("-o", "--output", required=True, metavar="OUT", help=".glb, .gltf, .fbx, .csv or .blend")
    add("--character", metavar="NAME", help="only this one of the cast")
    for flag, meaning in FLAGS.items():
        add(flag, action="store_true", help=meaning)


def run(arguments: Arguments, console: Console) -> None:
    files = export(**arguments, progress=console.progress)
    others = [file for file in files if file.parent != files[-1].parent]
    named = [str(file) for file in files if file.parent == files[-1].parent]
    named += [f"{len(others)} files in {others[0].parent}"] if others else []
    console.result(f"Wrote {', '.join(named)}")
