"""The false-discovery-rate procedures against SciPy's."""

import numpy as np
import pytest
from scipy.stats import false_discovery_control

from evalues_core import Evidence, e_to_p
from evalues_core.inference.fdr import PROCEDURES


@pytest.mark.parametrize("size", [1, 3, 20, 5000])
@pytest.mark.parametrize("procedure", PROCEDURES, ids=lambda procedure: procedure.name)
def test_rejections_match_scipy(procedure, size):
    random = np.random.default_rng(size)
    for p in (random.random(size) ** 8, np.round(random.random(size) ** 4, 2), [0.05] * size):
        evidence = Evidence(p=p)
        own = p if procedure.scale == "p" else e_to_p(evidence.sorted("e"))
        adjusted = false_discovery_control(own, method=procedure.correction)
        for alpha in (0.01, 0.05, 0.3):
            assert procedure.rejections(evidence, alpha) == np.sum(adjusted <= alpha * (1 + 1e-14))
