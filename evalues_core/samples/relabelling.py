"""The labellings of a design: all of them if there are few, else the observed and random ones."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evalues_core.samples.design import Design
from evalues_core.support.types import Floats, Ints


@dataclass(frozen=True)
class Labellings:
    design: Design
    limit: int
    seed: int

    @property
    def enumerated(self) -> bool:
        return self.design.labellings <= self.limit + 1

    @property
    def count(self) -> int:
        """The observed labelling is one of them."""
        return self.design.labellings if self.enumerated else self.limit + 1

    @property
    def smallest_level(self) -> float:
        """No lower level can be reached, since the observed labelling ties with its like."""
        return 1 / min(self.count, self.design.distinct_labellings)

    def batches(self, size: int) -> Iterator[Floats]:
        """The design's basis under each labelling, by labelling, sample and effect."""
        design = self.design
        # NumPy keeps a bit generator's raw stream fixed across versions, but not its shuffles.
        stream = np.random.PCG64(self.seed)
        for start in range(0, self.count, size):
            numbers = np.arange(start, min(start + size, self.count))
            if self.enumerated:
                yield _numbered(design, numbers)
                continue
            bases = _shuffled(design, stream.random_raw((len(numbers), design.samples)))
            if start == 0:
                bases[0] = design.basis
            yield bases


def _shuffled(design: Design, keys: np.ndarray) -> Floats:
    if design.kind == "one-sample":
        return _flipped(design, keys >> np.uint64(63))
    return design.basis[np.lexsort((keys, np.broadcast_to(design.blocks, keys.shape)))]


def _flipped(design: Design, bits: np.ndarray) -> Floats:
    return np.where(bits[:, :, None], -design.basis, design.basis)


def _numbered(design: Design, numbers: Ints) -> Floats:
    """The labellings that have these places in dictionary order."""
    if design.kind == "one-sample":
        return _flipped(design, numbers[:, None] >> np.arange(design.samples) & 1)
    rows = np.arange(len(numbers))
    donors = np.empty((len(numbers), design.samples), np.int64)
    ways = np.full(len(numbers), design.labellings)
    for block in design.slices:
        _, holders, counts = np.unique(design.labels[block], return_index=True, return_counts=True)
        left = np.tile(counts, (len(numbers), 1))
        for sample in range(block.start, block.stop):
            # The ways to finish are shared among the labels in proportion to how many are left.
            shares = ways[:, None] * left // (block.stop - sample)
            ends = shares.cumsum(axis=1)
            label = (ends <= numbers[:, None]).sum(axis=1)
            ways = shares[rows, label]
            numbers = numbers - (ends[rows, label] - ways)
            left[rows, label] -= 1
            donors[:, sample] = block.start + holders[label]
    return design.basis[donors]
