"""Cheap, approximate solvers of the linear primal, which step along subgradients."""

from numbers import Integral
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svmlib.checks import Array, Points, as_problem, require_memory, require_positive
from svmlib.points import dense


class Descent(NamedTuple):
    """The average (w, b) of the iterates at which steps were taken, and all the iterates.

    Row n of `weights` and entry n of `biases` are the state after n steps. There are no
    multipliers, and so no certificate.
    """

    w: Array
    b: float
    weights: Array
    biases: Array


def subgradient_descent(
    X: Points,
    y: ArrayLike,
    C: float = 1.0,
    *,
    steps: int = 1000,
    rate: float = 0.1,
    batch: int | None = None,
    seed: int = 0,
) -> Descent:
    r"""Descend :math:`\frac{\bar\lambda}{2}\|w\|^2 + \frac1N \sum_i \max(0, 1 - y_i f(x_i))`.

    With :math:`\bar\lambda = 1/(NC)` and b unpenalised, this has the minimiser of the soft-margin
    SVM. Each step has length `rate` times the subgradient, which is taken over all the points or,
    if `batch` is given, over that many drawn at random.
    """
    X, y, lam_bar, weights = _set_up(X, y, C, steps)
    require_positive(rate, "rate")
    if rate * lam_bar >= 2:
        raise ValueError(f"The steps would grow without limit. Use a rate below {2 / lam_bar:g}.")
    if batch is not None:
        _require_count(batch, "batch")
    rng, biases = np.random.default_rng(seed), np.zeros(steps + 1)
    for n in range(steps):
        rows = slice(None) if batch is None else rng.integers(len(y), size=batch)
        points, labels, w, b = X[rows], y[rows], weights[n], biases[n]
        pull = labels * (labels * (points @ w + b) < 1) / len(labels)
        weights[n + 1] = w - rate * (lam_bar * w - points.T @ pull)
        biases[n + 1] = b + rate * pull.sum()
    return Descent(weights[:-1].mean(axis=0), float(biases[:-1].mean()), weights, biases)


def pegasos(
    X: Points, y: ArrayLike, C: float = 1.0, *, steps: int = 10_000, seed: int = 0
) -> Descent:
    r"""Descend :math:`\frac{\bar\lambda}{2}\|w\|^2 + \frac1N \sum_i \max(0, 1 - y_i w^\top x_i)`.

    This is the SVM **with no bias**: b stays 0. Step n looks at one random point, and has the
    rate :math:`1/(\bar\lambda n)`, where :math:`\bar\lambda = 1/(NC)`.
    """
    X, y, lam_bar, weights = _set_up(X, y, C, steps)
    w = weights[0]
    for n, i in enumerate(np.random.default_rng(seed).integers(len(y), size=steps), start=1):
        x = dense(X[i : i + 1])[0]
        is_short = y[i] * (w @ x) < 1
        w = weights[n] = (1 - 1 / n) * w + (is_short * y[i] / (lam_bar * n)) * x
    return Descent(weights[:-1].mean(axis=0), 0.0, weights, np.zeros(steps + 1))


def _set_up(X: Points, y: ArrayLike, C: float, steps: int) -> tuple[Points, Array, float, Array]:
    require_positive(C, "C")
    _require_count(steps, "steps")
    X, y, _ = as_problem(X, y, C)
    require_memory(steps + 1, X.shape[1], "Every iterate is kept, so take fewer steps.")
    return X, y, 1 / (len(y) * C), np.zeros((steps + 1, X.shape[1]))


def _require_count(value: int, name: str) -> None:
    if not isinstance(value, Integral) or value < 1:
        raise ValueError(f"{name} must be a whole number, 1 or more, not {value!r}.")
