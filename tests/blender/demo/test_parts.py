from dataclasses import replace

import numpy as np
import pytest

from byplay.addon.blender.demo.parts import borders, clip, normals, unit
from byplay.addon.blender.demo.solids import tube


@pytest.mark.parametrize("seed", range(10))
def test_a_cut_lies_on_its_plane_and_keeps_weights_and_shapes(seed):
    rng = np.random.default_rng(seed)
    sleeve = tube(np.linspace((0, 0, -2), (0, 0, 2), 9), 1, 1, (0, 1, 0), 12)
    assert (normals(sleeve) * sleeve.points * (1, 1, 0)).sum(axis=1).min() > 0.9
    sleeve = replace(sleeve, weights={"z": sleeve.points[:, 2]}, shapes={"grow": sleeve.points})
    plane = unit(np.array([*rng.uniform(-0.6, 0.6, 2), 1]))
    cut = clip(sleeve, sleeve.points @ plane)
    hem, _ = sorted(borders(cut), key=lambda loop: cut.points[loop, 2].mean())
    assert cut.points[hem] @ plane == pytest.approx(0)
    assert cut.weights["z"] == pytest.approx(cut.points[:, 2])
    assert cut.shapes["grow"] == pytest.approx(cut.points)
