"""Figures for points with two features. Each function draws on ``ax``, or on the current axes."""

from svmlib.plot import live
from svmlib.plot.canvas import arrow, label, legend, panels
from svmlib.plot.layers import (
    boundary,
    data,
    decision_surface,
    slack,
    solution,
    street,
    support_vectors,
)
from svmlib.plot.live.explorer import explore

__all__ = [
    "arrow",
    "boundary",
    "data",
    "decision_surface",
    "explore",
    "label",
    "legend",
    "live",
    "panels",
    "slack",
    "solution",
    "street",
    "support_vectors",
]
