"""Array types and the compiler for hot loops."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Weights = NDArray[np.float32]
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


def matrix(rows: Iterable[Sequence[int]], width: int) -> Ints:
    """Twice as quick as `np.array`, which first works out the shape and type."""
    return np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, width)


Function = TypeVar("Function", bound=Callable[..., object])


def compiled(function: Function) -> Function:
    """Compile on first use and cache on disk. Sums may be reordered, but infinities keep their meaning."""
    compiler = numba.njit(cache=True, nogil=True, fastmath={"reassoc", "contract"}, error_model="numpy")
    return cast(Function, compiler(function))
