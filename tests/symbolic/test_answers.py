import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from svmlib.symbolic import Problem, check_answer, check_dual, dual, evaluate
from svmlib.symbolic.notation import (
    C,
    Dot,
    Gradient,
    N,
    Norm,
    alpha,
    b,
    i,
    j,
    phi,
    total,
    u,
    w,
    x,
    xi,
    y,
)

SOFT = dual.soft_margin().lagrangian.start
G = total(alpha[i]) - Norm(total(alpha[i] * y[i] * phi[i])) ** 2 / 2
z, z2 = sp.symbols("z z2", real=True)
a, a2 = sp.symbols("alpha_1 alpha_2")


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        (2 * w - 2 * u, Gradient(Norm(w - u) ** 2, w)),
        (1 / sp.Symbol("C"), 1 / C),
        ((2 * C) ** 0.5, sp.sqrt(2 * C)),
        (0.1 * 3 * b, 3 * b / 10),
        (np.array([0.125, 1 / 3]), (sp.Rational(1, 8), sp.Rational(1, 3))),
        (2 * a - a**2 / 4, Problem((z - 3) ** 2, [z <= 1]).dual_function()),
    ],
)
def test_any_right_form_is_right(answer, expected):
    assert check_answer(answer, expected)


@pytest.mark.parametrize(
    ("answer", "expected", "words"),
    [
        (..., b, "no answer"),
        ("b", b, "one sympy expression"),
        (w, Norm(w), "should be a number"),
        (w * u, Dot(w, u), "Dot(u, v)"),
        (Gradient(Norm(w) ** 2, w), Gradient(Norm(w) ** 2, w), "Work that out"),
        (0.333, sp.Rational(1, 3), "333/1000, but it should be 1/3"),
        (1.4142, sp.sqrt(2), "should be sqrt(2)"),
        ([1, 3], [1, 2], "Entry 2"),
        ([1], [1, 2], "2 entries"),
        (b / sp.S(0), b, "divides by zero"),
        (sp.Abs(xi[i]), xi[i], "yours is"),
    ],
)
def test_a_wrong_answer_is_told_why(answer, expected, words):
    verdict = check_answer(answer, expected)
    assert not verdict and words in str(verdict)


def test_the_counterexample_is_a_true_one():
    found = check_answer(Norm(w) ** 2 + Norm(u) ** 2, Norm(w + u) ** 2).counterexample
    p, q = (np.array(found.values[name], dtype=int) for name in "wu")
    assert found.left == p @ p + q @ q != (p + q) @ (p + q) == found.right


def test_a_dual_is_judged_under_its_constraints():
    assert check_dual(G + total(alpha[i] * y[i]), SOFT, [w, b, xi])
    assert check_dual(G, SOFT, [xi, b, w])
    for wrong in (-G, G - 2 * total(alpha[i]), G + C):
        assert check_dual(wrong, SOFT, [w, b, xi]).counterexample
    assert "cannot contain b" in str(check_dual(G - b * total(alpha[i] * y[i]), SOFT, [w, b, xi]))


@pytest.mark.parametrize(
    ("problem", "g"),
    [(Problem(z + 2 * z2, [z >= 1, z2 >= 3]), 7), (Problem(z, [z**2 <= 0]), -1 / (4 * a))],
)
def test_duals_of_small_problems(problem, g):
    assert check_dual(g, problem.lagrangian, problem.variables)
    assert check_dual(g + 1, problem.lagrangian, problem.variables).counterexample


@pytest.mark.parametrize("L", [-(z**2) + a * z, z * z2, z**4 + a * z, z**2 + z * z2])
def test_a_stationary_point_is_not_taken_for_a_minimum(L):
    assert not check_dual(0, L, [z, z2]) and not check_dual(a**2 / 4, L, [z, z2])


@settings(max_examples=15)
@given(st.integers(0, 99), st.integers(1, 4), st.integers(1, 3))
def test_evaluate_agrees_with_numpy(seed, points, features):
    rng = np.random.default_rng(seed)
    X, weights, labels = (
        rng.integers(-3, 4, (points, features)),
        rng.integers(-3, 4, features),
        rng.choice([-1, 1], points),
    )
    formula = Gradient(total((y[i] - Dot(w, x[i])) ** 2), w) + N * x[j]
    right = -2 * (labels - X @ weights) @ X + points * X[-1]
    assert evaluate(formula, w=weights, x=X, y=labels, j=points) == tuple(right)
