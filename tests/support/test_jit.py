"""Each of numba's private names still exists and does what the kernels rely on."""

import re
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest

import evalues_core
from evalues_core.support import jit

PRIVATE = re.compile(r"\b_nrt\b|no_c\w+_wrapper|forceinline|_cache_file|numba\.[a-z]")


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    """Code that was loaded from a cache cannot be inspected."""
    njit = numba.njit
    monkeypatch.setattr(numba, "njit", lambda cache=False, **flags: njit(**flags))


def double(x):
    return 2 * x


def compiled_code(decorator, function=double, argument=1.0):
    compiled = decorator(function)
    compiled.compile(signature := (numba.typeof(argument),))
    return compiled.inspect_llvm(signature)


def test_no_cfunc_wrapper_leaves_out_the_wrapper_for_c():
    assert "@cfunc." in compiled_code(numba.njit())
    assert "@cfunc." not in compiled_code(jit.kernel)


def test_no_cpython_wrapper_leaves_out_a_steps_wrapper_for_python():
    assert "_ZN7cpython" in compiled_code(jit.kernel)
    assert "_ZN7cpython" not in compiled_code(jit.step)


def test_without_nrt_a_step_cannot_create_arrays():
    def create(size):
        return np.empty(size)[0]

    compiled_code(jit.kernel, create, 1)
    with pytest.raises(numba.TypingError):
        compiled_code(jit.step, create, 1)


def test_forceinline_marks_a_step_for_inlining():
    assert "alwaysinline" in compiled_code(jit.step)


def test_make_array_gives_atomic_reads_and_writes():
    def copy(array):
        jit.publish(array, 2, jit.latest(array, 1))

    code, array = compiled_code(jit.kernel, copy, np.zeros(3)), np.array([3.0, 4.0, 5.0])
    assert "load atomic" in code
    assert "store atomic" in code
    jit.kernel(copy)(array)
    assert array.tolist() == [3, 4, 4]


def test_cached_code_expires_when_a_step_in_another_file_changes(tmp_path):
    def write(name, decorator, body, imports=""):
        (tmp_path / f"{name}.py").write_text(
            f"from evalues_core.support.jit import {decorator}\n{imports}\n"
            f"@{decorator}\ndef {name}():\n    return {body}\n"
        )

    def answer_and_cache_hits():
        code = "from outer import outer; print(outer(), len(outer.stats.cache_hits))"
        code = f"import sys; sys.path.append({str(tmp_path)!r}); {code}"
        return subprocess.check_output([sys.executable, "-c", code], text=True).split()

    write("outer", "kernel", "middle()", "from middle import middle")
    write("middle", "step", "inner()", "from inner import inner")
    write("inner", "step", "1")
    assert answer_and_cache_hits() == ["1", "0"]
    assert answer_and_cache_hits() == ["1", "1"]
    write("inner", "step", "22")
    assert answer_and_cache_hits() == ["22", "0"]


def test_private_names_are_used_in_one_file():
    files = Path(evalues_core.__file__).parent.rglob("*.py")
    assert [f.name for f in files if PRIVATE.search(f.read_text("utf-8"))] == ["jit.py"]
