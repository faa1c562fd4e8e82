"""The mouth of a line whose file gives its shapes, which are then held just as they are timed."""

import numpy as np

from ... import presets
from ...model.arrays import Floats
from ...model.face import CHARTS
from ...model.transcript import Utterance
from .sounds import JAW, ROUND, TEETH, SoundTable, as_vector, sounds_of
from .style import MouthStyle

CHANGE_S = 0.04  # each side of a boundary; less for a short shape, which must still be reached


class _Pose(presets.Record, frozen=True, forbid_unknown_fields=False):
    makes: dict[str, float]
    cue: str = ""


class _Chart(presets.Record, frozen=True, forbid_unknown_fields=False):
    speech: tuple[_Pose, ...]


def shape_values(
    utterance: Utterance, times: Floats, style: MouthStyle, table: SoundTable
) -> tuple[Floats, Floats]:
    """The units at these times, and each phone's own. The phones stand for the shapes."""
    chart = utterance.line.chart or ""
    poses = presets.load("faces", chart, _Chart).speech
    made = {CHARTS[chart].get(pose.cue): as_vector(pose.makes) for pose in poses}
    phones = utterance.phones
    shapes = np.array([made.get(p.symbol, sounds_of(p.symbol, table)[0].shape) for p in phones])
    shapes[:, JAW] *= style.jaw
    shapes[:, ROUND : TEETH + 1] *= style.lips
    edges, steps = [], []
    for index, phone in enumerate(phones):
        if index and phone.start > phones[index - 1].end + 1e-4:
            edges.append(phones[index - 1].end)
            steps.append(np.zeros(shapes.shape[1]))
        edges.append(phone.start)
        steps.append(shapes[index])
    bounds = np.array([*edges, phones[-1].end])
    keys = np.pad(np.minimum(steps, 1.0), ((1, 1), (0, 0)))
    lengths = np.r_[np.inf, np.diff(bounds), np.inf]
    reach = np.minimum(CHANGE_S, np.minimum(lengths[:-1], lengths[1:]) / 2)
    key_times = np.column_stack([bounds - reach, bounds + reach]).ravel()
    units = np.repeat(keys, 2, axis=0)[1:-1].T
    return np.column_stack([np.interp(times, key_times, unit) for unit in units]), shapes
