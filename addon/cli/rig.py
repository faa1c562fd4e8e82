"""Show the controls that were found on a character, and correct them."""

from argparse import ArgumentParser

from ..model.errors import InputError, Place
from ..report import as_json
from ..tools.rig import rig
from .arguments import Arguments
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("character", metavar="CHARACTER", help="a file, or an object in --scene")
    parser.add_argument("--scene", metavar="IN.blend")
    parser.add_argument("--json", action="store_true", help="print JSON alone")
    parser.add_argument("--mapping", metavar="FILE.toml", help="start from a saved mapping")
    parser.add_argument(
        "--set",
        metavar="ROLE=NAME",
        action="append",
        default=[],
        help="the bone or shape key that plays a role, or nothing for none; repeatable",
    )
    parser.add_argument(
        "--save",
        metavar="FILE.toml",
        nargs="?",
        const=True,
        default=False,
        help="keep the corrections; with no file, for every later bake of such a rig",
    )


def run(arguments: Arguments, console: Console) -> None:
    roles: dict[str, list[str]] = {}
    for entry in arguments.pop("set"):
        role, equals, name = entry.partition("=")
        if not equals:
            raise InputError(Place(f"--set {entry}"), "names no player", "Write it as ROLE=NAME")
        roles.setdefault(role.strip(), []).append(name)
    wants_json = arguments.pop("json")
    found = rig(**arguments, roles=roles)
    if wants_json:
        console.result(as_json(found))
        return
    console.warn(found["warnings"])
    console.result(f"{found['object']}: {found['family']} body, {found['face']['family']} face")
    faces = {role: ", ".join(names) for role, names in found["face"]["roles"].items()}
    for role, player in (*found["bones"].items(), *found["controls"].items(), *faces.items()):
        if player:
            console.result(f"  {role:<20} {player}")
    console.result(f"Missing: {', '.join(found['missing']) or 'nothing'}")
    if "saved" in found:
        console.result(f"Wrote {found['saved']}")
