"""Fit the chances of looks, nods and smiles to annotated talk, and save them as a style."""

from argparse import ArgumentParser

from ..report import as_json
from ..tools.fit_gaze import fit_gaze
from .arguments import Arguments
from .console import Console


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("annotations", nargs="+", metavar="FILE", help="CSV, ELAN or TextGrid")
    parser.add_argument("-o", "--output", metavar="OUT.toml", help="save the style as this file")
    parser.add_argument("--name", help="save the style among your presets, under this name")
    parser.add_argument("--person", metavar="WHO", help="fit one person, and not both together")
    parser.add_argument("--preset", metavar="NAME", help="the style to start from")
    parser.add_argument("--json", action="store_true", help="print JSON alone")


def run(arguments: Arguments, console: Console) -> None:
    options = {name: arguments[name] for name in ("output", "name", "person", "preset")}
    report = fit_gaze(arguments["annotations"], **options)
    if arguments["json"]:
        console.result(as_json(report))
        return
    console.warn(report["warnings"])
    for node, chance in report["chances"].items():
        console.result(f"{node:<16} {chance:.2f}")
    saved = report["preset"]
    console.result(f"Wrote {saved}" if saved else "Nothing was saved: give -o or --name for that.")
