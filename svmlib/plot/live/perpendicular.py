"""The distance from a point to a line, with both free to move."""

from typing import Any

import numpy as np

from svmlib import geometry
from svmlib.plot.live.figure import Control, Figure
from svmlib.plot.live.panel import Panel


class _Perpendicular(Figure):
    # Four controls make too many frames. The player moves the shapes of the opening one.
    sketch = "perpendicular"


def perpendicular() -> Figure:
    """Drag a point and a line, and watch the foot of the perpendicular and the signed distance."""
    return _Perpendicular(
        _draw,
        [Panel((-0.5, 8.5), (-1, 6))],
        {
            "x": Control("u₁", np.arange(81) / 10, 7),
            "y": Control("u₂", np.arange(-5, 56) / 10, 4),
            "turn": Control(
                "turn, in degrees", np.degrees(np.arctan2(4, 3)) + np.arange(-230, 130, 5), 53
            ),
            "shift": Control("shift", np.arange(-25, 26) / 10, 0),
        },
        question="How far is a point from the plane?",
        advice="Drag the point across the line. Then drag the line, and turn it by the tip of 𝐰.",
        alt="A point u, a line with its normal w, and an arrow from u that meets the line at "
        "right angles.",
    )


def _draw(panel: Panel, x: float, y: float, turn: float, shift: float) -> dict[str, Any]:
    u, normal = np.array([x, y]), np.array([np.cos(np.radians(turn)), np.sin(np.radians(turn))])
    base = np.mean([panel.x, panel.y], axis=1) + shift * normal
    w, b = 5 * normal, -5 * normal @ base
    foot, tip = geometry.projection(u, w, b), base + 1.5 * normal
    panel.band(w, b, 0, 100, colour="blue", name="f > 0")
    panel.line(w, b, grip="shift", name="f = 0")
    panel.arrow(base, tip, colour="purple", name="direction of 𝐰")
    panel.arrow(u, foot, name="the walk")
    panel.dots(foot, size=3.5)
    panel.dots(tip, colour="purple", size=3, grip="turn")
    panel.dots(u, grip="point")
    panel.label(u, "𝐮", (15, 15))
    panel.label(foot, "𝐮₀", (-14, -14))
    return {
        "𝐰": w,
        "b": b,
        "f(𝐮)": geometry.decision_value(u, w, b),
        "‖𝐰‖": 5,
        "signed distance t": geometry.signed_distance(u, w, b),
        "foot 𝐮₀": foot,
    }
