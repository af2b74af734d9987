import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from svmlib import datasets, geometry
from svmlib.coursework import expect, expect_formula, own_work
from svmlib.symbolic.notation import Dot, Gradient, b, u, w


@pytest.mark.parametrize(
    ("value", "words"),
    [
        (None, "no value yet"),
        ([1, -2], "[1, -2]. Sign."),
        ([[1, 2]], "[[1, 2]]"),
        ("12", "is 12"),
        ([1, float("nan")], "nan"),
    ],
)
def test_expect_says_what_it_got(value, words):
    expect((1, 2 + 1e-9), [1, 2], "w")
    with pytest.raises(AssertionError) as error:
        expect(value, [1, 2], "w", [([1, -2], "Sign.")])
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (..., "no answer"),
        (Dot(w, u) + b, "contains b"),
        (w * u, "Dot"),
        (Gradient(b, b), "Work that out"),
    ],
)
def test_an_unfinished_formula_is_explained(answer, words):
    with pytest.raises(AssertionError, match=words):
        expect_formula(answer, {"w": (1, 2), "u": (3, 4)}, 11)


def test_a_library_call_is_seen_even_on_another_thread():
    before = sys.gettrace()
    with (
        pytest.raises(AssertionError, match="geometry.hinge"),
        own_work(),
        ThreadPoolExecutor() as pool,
    ):
        pool.submit(geometry.hinge, 0).result()
    with own_work():
        datasets.blobs()
    with own_work(allow=["svmlib"]):
        geometry.hinge(0)
    assert sys.gettrace() is before


def test_an_endless_loop_fails_its_own_check():
    with pytest.raises(AssertionError, match="still running"), own_work(seconds=0.05):
        while True:
            pass
    with pytest.raises(KeyboardInterrupt), own_work():
        raise KeyboardInterrupt
