"""An experiment's design as numbers: each sample's label, and the blocks that labels stay in."""

from collections import Counter
from dataclasses import dataclass
from math import factorial, prod

import numpy as np

from evalues_core.samples.plan import DesignName
from evalues_core.support.cached import cached_property
from evalues_core.support.types import Floats, Ints


@dataclass(frozen=True, eq=False)
class Design:
    """`labels` are a trait's values, or groups numbered from 0 with the baseline last.

    A block's samples are neighbours. One sample against zero has equal labels and one block.
    """

    kind: DesignName
    labels: Floats
    block_sizes: tuple[int, ...]

    @property
    def samples(self) -> int:
        return len(self.labels)

    @cached_property
    def blocks(self) -> Ints:
        """Each sample's block."""
        return np.repeat(np.arange(len(self.block_sizes)), self.block_sizes)

    @cached_property
    def slices(self) -> list[slice]:
        """The blocks whose means are fitted. Against zero there are none."""
        stops = np.cumsum(self.block_sizes).tolist() if self.kind != "one-sample" else []
        return [slice(start, stop) for start, stop in zip([0, *stops], stops, strict=False)]

    @cached_property
    def regressors(self) -> Floats:
        """A column for each effect that is tested, less its block means."""
        if self.kind == "groups":
            columns = (self.labels[:, None] == np.arange(self.labels.max())).astype(float)
        elif self.kind == "trait":
            columns = self.labels[:, None].copy()
        else:
            columns = np.ones((self.samples, 1))
        for block in self.slices:
            columns[block] -= columns[block.start].copy()  # A constant block becomes exactly 0.
            columns[block] -= columns[block].mean(axis=0)
        return columns

    @cached_property
    def basis(self) -> Floats:
        """Orthonormal columns with the same span. Relabelling keeps them so, and centred."""
        return np.linalg.qr(self.regressors)[0]

    @property
    def effects(self) -> int:
        return self.regressors.shape[1]

    @property
    def is_estimable(self) -> bool:
        """Whether the effects can be told apart from the blocks."""
        return np.linalg.matrix_rank(self.regressors) == self.effects

    @property
    def residual_df(self) -> int:
        return self.samples - len(self.slices) - self.effects

    @property
    def smallest_group(self) -> int:
        """The fewest samples that an effect may show in. Relabelling does not change it."""
        if self.kind == "groups":
            return min(Counter(self.labels.tolist()).values())
        return (self.samples + 1) // 2

    @cached_property
    def labellings(self) -> int:
        """How many ways there are to deal the labels within blocks, or to flip the signs."""
        if self.kind == "one-sample":
            return 2**self.samples
        repeats = Counter(zip(self.blocks.tolist(), self.labels.tolist(), strict=True))
        return prod(map(factorial, self.block_sizes)) // prod(map(factorial, repeats.values()))

    @cached_property
    def distinct_labellings(self) -> int:
        """Without those that only swap equal groups or reverse an effect, and so always tie."""
        if self.kind == "groups":
            places = (tuple(self.blocks[self.labels == group]) for group in np.unique(self.labels))
            return self.labellings // prod(map(factorial, Counter(places).values()))
        ordered = [np.sort(self.basis[block, 0]) for block in self.slices]
        mirrored = all(np.allclose(values, -values[::-1]) for values in ordered)
        return self.labellings // (2 if mirrored else 1)
