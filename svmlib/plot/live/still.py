"""One frame of a live figure as a picture, for print."""

import re
import textwrap
import unicodedata
from io import BytesIO
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from PIL import Image

from svmlib.plot import canvas
from svmlib.plot.live.panel import Panel
from svmlib.plot.live.shapes import MARKERS, Shape


def still_picture(panels: list[Panel], question: str, readings: dict[str, str]) -> bytes:
    """A PNG of the panels, under the question and over the readings."""
    width = 3.9 if len(panels) == 1 else 6.2 / len(panels)
    figure = Figure((7.2, 1.7 + width * max(p.aspect for p in panels)), layout="constrained")
    rows = figure.add_gridspec(2, height_ratios=[figure.get_figheight() - 0.6, 0.6])
    picture, foot = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
    for ax, panel in zip(picture.subplots(1, len(panels), squeeze=False)[0], panels, strict=True):
        for order, shape in enumerate(panel.shapes):
            _paint(ax, shape, order / len(panel.shapes))
        x, y = panel.ticks()
        ax.set(xticks=x, yticks=y, xlim=panel.x, ylim=panel.y, box_aspect=panel.aspect)
        ax.set(xlabel=_mathtext(panel.xlabel), ylabel=_mathtext(panel.ylabel))
        ax.spines[["top", "right"]].set_visible(False)
    picture.suptitle(_mathtext(question), fontsize=11, weight="bold")
    key = {s.style.name: _sample(ax, s) for p in panels for s in p.shapes if s.style.name}
    if key:
        names = [_mathtext(name) for name in key]
        picture.legend(key.values(), names, loc="outside lower center", ncols=4, frameon=False)
    # Lines may break between readings, but not inside one.
    items = (f"{name}: {value}".replace(" ", "\xa0") for name, value in readings.items())
    lines = textwrap.fill("     ".join(items), 88, break_on_hyphens=False)
    foot.text(0.5, 0.95, _mathtext(lines), ha="center", va="top", fontsize=9.5)
    full, file = BytesIO(), BytesIO()
    figure.savefig(full, format="png", dpi=170)
    # With a palette the file is a third of the size.
    Image.open(full).convert("RGB").quantize(256, Image.Quantize.MAXCOVERAGE).save(file, "png")
    return file.getvalue()


def _paint(ax: Axes, shape: Shape, order: float) -> None:
    style, look = shape.style, _look(shape)
    look["zorder"] = order
    strands = [np.reshape(strand, (-1, 2)) for strand in shape.strands]
    if shape.kind == "label":
        text = {"color": look["color"], "ha": "center", "va": "center", "clip_on": True}
        offset = 0.7 * shape.offset[0], 0.7 * shape.offset[1]
        canvas.label(strands[0][0], _mathtext(shape.text), offset, ax, **text)
    elif shape.kind == "arrow":
        canvas.arrow(strands[0][0], strands[0][1], ax, color=look["color"], lw=look["lw"])
    elif shape.kind == "path" and style.fill:
        outline = Path.make_compound_path(*map(Path, strands))
        ax.add_artist(PathPatch(outline, fc=to_rgba(look["color"], style.fill), lw=0, zorder=order))
    elif style.grip != "turn":
        for strand in strands:
            ax.plot(*strand.T, **look)


def _look(shape: Shape) -> dict[str, Any]:
    style, colour = shape.style, getattr(canvas, shape.style.colour.upper())
    if shape.kind != "marks":
        return {"color": colour, "lw": 0.8 * style.width, "ls": "--" if style.dashed else "-"}
    marker = {"marker": MARKERS[style.marker], "ms": 1.3 * style.size, "mew": 0.8 * style.width}
    return {"color": colour, "ls": "", "mec": colour, "mfc": to_rgba(colour, style.fill)} | marker


def _sample(ax: Axes, shape: Shape) -> Any:
    look = _look(shape)
    if shape.kind == "path" and shape.style.fill:
        look.update(lw=8, alpha=shape.style.fill)
    return ax.plot([], [], **look)[0]


def _mathtext(text: str) -> str:
    def bold(letter: re.Match[str]) -> str:
        return rf"$\mathbf{{{unicodedata.normalize('NFKC', letter[0])}}}$"

    return re.sub("[𝐚-𝐳]", bold, text.replace("$", r"\$"))
