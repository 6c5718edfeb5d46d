"""R² under many labellings for features with missing values.

They follow the same labellings as the rest. What changes is how much of the design falls on their
samples, and that is found by taking away the few that are missing.
"""

import numpy as np
from numpy.typing import NDArray

from evalues_core.samples.design import Design
from evalues_core.samples.linear import NO_INFORMATION
from evalues_core.support.jit import kernel, step
from evalues_core.support.types import Floats, Ints, Mask

Singles = NDArray[np.float32]

# Below the fit's own limit, so that no labelling explains less here than it would there.
_SINGULAR = NO_INFORMATION / 100


class Gaps:
    def __init__(self, missing: Mask, design: Design) -> None:
        """`missing` is by sample and feature."""
        self._samples = np.ascontiguousarray(np.nonzero(missing.T)[1])
        self._starts = np.append(0, missing.sum(axis=0).cumsum())
        self._blocks = design.blocks
        # No mean is fitted against zero, which is as if the block had no end.
        self._sizes = np.array(design.block_sizes if design.slices else [np.inf], float)

    def explain(self, sums: Singles, bases: Floats, slack: float, out: Singles) -> None:
        """Set the first columns of `out` to R², erring upwards by the `slack` of the sums.

        `sums` are the products of the bases with unit features, by labelling, effect and feature.
        """
        by_sample = np.ascontiguousarray(bases.transpose(1, 2, 0))
        _explain(
            sums, by_sample, self._starts, self._samples, self._blocks, self._sizes, slack, out
        )


@step
def _take_away(information: Floats, vector: Floats, share: float) -> None:
    for a in range(len(vector)):
        for b in range(a + 1):
            for i in range(vector.shape[1]):
                information[a, b, i] -= share * vector[a, i] * vector[b, i]


@step
def _eliminate(information: Floats, sums: Floats, errors: Floats, explained: Floats) -> None:
    """Add up sums' · information⁻¹ · sums by Gauss's elimination, carrying each sum's error."""
    for a in range(len(sums)):
        inverse = information[a, a]
        for i in range(len(explained)):
            inverse[i] = 1 / inverse[i] if inverse[i] > _SINGULAR else 0.0
        for i in range(len(explained)):
            explained[i] += (abs(sums[a, i]) + errors[a, i]) ** 2 * inverse[i]
        for b in range(a + 1, len(sums)):
            for i in range(len(explained)):
                factor = information[b, a, i] * inverse[i]
                sums[b, i] -= factor * sums[a, i]
                errors[b, i] += abs(factor) * errors[a, i]
            for c in range(a + 1, b + 1):
                for i in range(len(explained)):
                    information[b, c, i] -= information[b, a, i] * information[c, a, i] * inverse[i]


@kernel
def _explain(
    sums: Singles,
    bases: Floats,
    starts: Ints,
    samples: Ints,
    blocks: Ints,
    sizes: Floats,
    slack: float,
    out: Singles,
) -> None:
    _, effects, count = bases.shape
    information, explained = np.empty((effects, effects, count)), np.empty(count)
    own, errors = np.empty((effects, count)), np.empty((effects, count))
    lost = np.zeros((effects, count))
    for k in range(len(starts) - 1):
        explained[:] = 0.0
        errors[:] = slack
        information[:] = 0.0
        for a in range(effects):
            for i in range(count):
                information[a, a, i], own[a, i] = 1.0, sums[i, a, k]
        gone = 0
        for at in range(starts[k], starts[k + 1]):
            row, block = bases[samples[at]], blocks[samples[at]]
            _take_away(information, row, 1.0)
            gone += 1
            for a in range(effects):
                for i in range(count):
                    lost[a, i] += row[a, i]
            if at + 1 == starts[k + 1] or blocks[samples[at + 1]] != block:
                # The basis adds up to 0 in a block, so what is left adds up to minus what is lost.
                if gone < sizes[block]:
                    _take_away(information, lost, 1 / (sizes[block] - gone))
                lost[:] = 0.0
                gone = 0
        _eliminate(information, own, errors, explained)
        for i in range(count):
            out[i, k] = explained[i]
