"""The compiler flags, and all that is private to numba, in one place.

No `parallel`: it aborts when several threads call it, and each visitor is a thread.
No `fastmath`: infinity is a legal e-value.
"""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.extending import intrinsic, is_jitted

F = TypeVar("F", bound=Callable[..., Any])

_STAMP = zlib.crc32(Path(__file__).read_bytes())


def _expire_with_callees(compiled: Any) -> None:
    """numba checks only a function's own file, so an update could leave old code inlined in it."""
    index = compiled._cache._cache_file
    callees = frozenset(
        other._cache._cache_file._source_stamp
        for other in compiled.py_func.__globals__.values()
        if is_jitted(other) and other.__module__ != compiled.__module__ and other.stats.cache_path
    )
    index._source_stamp = (index._source_stamp, callees, _STAMP)


def _compile(function: F, **flags: Any) -> F:
    flags |= {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    try:
        compiled = numba.njit(cache=True, **flags)(function)
    except RuntimeError:  # Nowhere to keep the cache: a read-only install with no home folder.
        return numba.njit(**flags)(function)
    if is_jitted(compiled) and compiled.stats.cache_path:
        _expire_with_callees(compiled)
    return compiled


def kernel(function: F) -> F:
    """Compile a hot loop so that it runs without the GIL."""
    return _compile(function)


def step(function: F) -> F:
    """Compile a piece of a hot loop, to be inlined. It may use arrays but not create them.

    Only kernels may call it: it has no wrapper for Python, which saves compiling one.
    """
    return _compile(function, forceinline=True, _nrt=False, no_cpython_wrapper=True)


def unordered_sum(function: F) -> F:
    """A `step` whose terms may be added in any order, which lets the compiler vectorise it."""
    return _compile(function, fastmath={"reassoc"}, _nrt=False, no_cpython_wrapper=True)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, arguments[0])
    return builder.gep(array.data, [arguments[1]])


@intrinsic
def latest(typing: Any, array: Any, index: Any) -> Any:
    """`array[index]` as another thread last wrote it. A plain read may be moved out of its loop."""

    def generate(context: Any, builder: Any, *call: Any) -> Any:
        return builder.load_atomic(_address(context, builder, *call), "monotonic", 8)

    return numba.float64(array, numba.intp), generate


@intrinsic
def publish(typing: Any, array: Any, index: Any, value: Any) -> Any:
    """Write `array[index]` for another thread to see. A plain write may wait for the loop's end."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, signature, arguments)
        builder.store_atomic(arguments[2], address, "monotonic", 8)

    return numba.void(array, numba.intp, numba.float64), generate
