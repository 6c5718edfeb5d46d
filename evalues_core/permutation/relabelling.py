"""The ways of dealing samples into two groups of fixed sizes."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from math import comb

import numpy as np

from evalues_core.support.cached import cached_property
from evalues_core.support.types import Floats

_BATCH = 256


@dataclass(frozen=True)
class Relabellings:
    """Choices of `size` among `samples`: all if there are at most `limit`, else `limit` at random.

    The observed labelling chooses the leading samples.
    """

    size: int
    samples: int
    limit: int
    seed: int

    @cached_property
    def enumerated(self) -> bool:
        return comb(self.samples, self.size) <= self.limit

    @cached_property
    def others(self) -> int:
        """How many the observed labelling is compared with."""
        return comb(self.samples, self.size) - 1 if self.enumerated else self.limit

    def batches(self) -> Iterator[Floats]:
        """The others, as rows that hold 1 for a chosen sample and 0 elsewhere."""
        choices = islice(combinations(range(self.samples), self.size), 1, None)
        # NumPy keeps a bit generator's raw stream fixed across versions, but not its shuffles.
        stream = np.random.PCG64(self.seed)
        for start in range(0, self.others, _BATCH):
            labels = np.zeros((min(_BATCH, self.others - start), self.samples))
            if self.enumerated:
                chosen = np.array(list(islice(choices, len(labels))))
            else:
                chosen = stream.random_raw(labels.shape).argpartition(self.size)[:, : self.size]
            np.put_along_axis(labels, chosen, 1.0, axis=1)
            yield labels
