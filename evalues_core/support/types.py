"""Type names and limits shared across the package."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Ints: TypeAlias = NDArray[np.int64]
Mask: TypeAlias = NDArray[np.bool_]
Scale: TypeAlias = Literal["p", "e"]

MAX_HYPOTHESES = 20_000_000
