"""The optional speech models: better voices and a stronger recogniser."""

from dataclasses import asdict
from pathlib import Path

from ..model.progress import Progress, quiet
from ..options import PathLike
from ..report import Report
from ..speech.models import install_model, list_models, remove_model


def models(
    *,
    install: str | None = None,
    folder: PathLike | None = None,
    remove: str | None = None,
    progress: Progress = quiet,
) -> list[Report]:
    """List the optional models, after installing one (from `folder`, or else by download)."""
    if install is not None:
        install_model(install, None if folder is None else Path(folder), progress)
    if remove is not None:
        remove_model(remove)
    return [asdict(status) for status in list_models()]
