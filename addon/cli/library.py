"""Make a gesture library from your own motion."""

from argparse import ArgumentParser
from statistics import mean

from ..report import as_json
from ..tools.library import library
from .arguments import Arguments
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("takes", nargs="+", metavar="TAKE", help="a .bvh, .fbx, .glb, .gltf or .blend, or a folder")
    add("-o", "--output", required=True, metavar="OUT.json", help="its contact sheet is OUT.png")
    add("--audio", metavar="DIR", help="the takes' sound, if it does not lie beside them")
    add("--json", action="store_true", help="print every stroke, as JSON alone")


def run(arguments: Arguments, console: Console) -> None:
    wants_json = arguments.pop("json")
    made = library(**arguments, progress=console.progress)
    if wants_json:
        console.result(as_json(made))
        return
    console.warn(made["warnings"])
    if fit := made["prosody"]:
        own, rules = mean(fit["held_out_error"].values()), mean(fit["rules_error"].values())
        verdict = "is used" if fit["used"] else "is no better than rules or chance, and is not used"
        console.result(f"The prosody model {verdict}: held-out error {own:.2f}, rules {rules:.2f}")
    console.result(f"Wrote {made['strokes']} strokes to {made['library']} and {made['sheet']}")
