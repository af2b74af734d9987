"""Figures that move, with no kernel and no network: every frame is computed in advance."""

from svmlib.plot.live.figure import Control, Figure
from svmlib.plot.live.panel import Panel
from svmlib.plot.live.perpendicular import perpendicular

__all__ = ["Control", "Figure", "Panel", "perpendicular"]
