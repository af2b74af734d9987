"""What still and live pictures of an SVM have in common: its classes, its slack and its values."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from svmlib import geometry
from svmlib.checks import Array, Points, as_points
from svmlib.points import dense


class Class(NamedTuple):
    """One class: its label as given, its rows, and whether it is drawn as the positive one."""

    label: Any
    rows: NDArray[np.bool_]
    is_positive: bool
    is_signed: bool


def planar(X: Points) -> Array:
    """The points as an N × 2 array."""
    return dense(as_points(X, features=2))


def classes(y: ArrayLike, N: int) -> list[Class]:
    """At most two classes, the greater label first."""
    y = np.asarray(y)
    if y.shape != (N,):
        raise ValueError(f"y must hold one label for each of the {N} rows, in two classes.")
    labels = set(y.tolist())
    if any(label is None or str(label) in ("nan", "<NA>") for label in labels):
        raise ValueError("y has missing labels. Drop those rows first.")
    if len(labels) > 2:
        some = ", ".join(sorted(map(repr, labels))[:5])
        raise ValueError(f"y must be in two classes, but it has {len(labels)} labels: {some}.")
    signed = labels <= {-1, 1} and y.dtype != bool
    return [
        Class(label, y == label, label > 0 if signed else n == 0, signed)
        for n, label in enumerate(sorted(labels, reverse=True))
    ]


def along_line(w: ArrayLike, b: ArrayLike, near: ArrayLike) -> tuple[Array, Array]:
    """The point of a line that is nearest to `near`, and a unit vector along the line."""
    foot = geometry.projection(near, w, b)
    w1, w2 = np.asarray(w, dtype=float).ravel()
    return foot, np.array([-w2, w1]) / np.hypot(w1, w2)


def slack_arrows(X: Array, y: ArrayLike, w: ArrayLike, b: float) -> list[tuple[Array, Array]]:
    """For each point with slack, the point and the nearest place on its own gutter."""
    y = np.asarray(y)
    short = geometry.slack(X, y, w, b) > 1e-9
    pairs = zip(X[short], y[short], strict=True)
    return [(point, geometry.projection(point, w, b - sign)) for point, sign in pairs]


def values_on_grid(model: Any, x1: Array, x2: Array) -> Array:
    """A two-class ``model.decision_function`` at the nodes of a mesh."""
    grid: Any = np.column_stack([x1.ravel(), x2.ravel()])
    if hasattr(model, "feature_names_in_"):  # it was trained on a data frame, and expects one
        import pandas

        grid = pandas.DataFrame(grid, columns=model.feature_names_in_)
    f = np.asarray(model.decision_function(grid))
    if f.shape != (x1.size,):
        raise ValueError("A decision surface needs a model of two classes.")
    return f.reshape(x1.shape)


def has_street(X: Array, w: Array) -> bool:
    """Whether a linear f varies at all among the points."""
    return bool(np.ptp(X @ w) > 1e-9)
