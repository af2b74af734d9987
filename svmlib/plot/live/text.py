"""Numbers and symbols as plain Unicode, which needs no typesetter.

In any text of a live figure, the letters 𝐚 to 𝐳 stand for vectors, and are drawn in bold.
"""

from typing import Any

import numpy as np


def shown(value: Any, noise: float = 1e-12) -> str:
    """A word as it is, a number to a few digits, or a vector in brackets. Noise is shown as 0."""
    if isinstance(value, str):
        return value
    if np.ndim(value):
        return f"({', '.join(map(shown, value))})"
    number = 0.0 if abs(value) <= noise else float(value)
    if 0 < abs(number) < 1e-5:
        return f"{number:.3g}".replace("-", "−")
    return in_full(number, 3, fractional=abs(number) >= 0.1)


def in_full(number: float, digits: int, fractional: bool = True) -> str:
    """A number to so many decimal places or, if not `fractional`, significant figures."""
    text = np.format_float_positional(number + 0, digits, fractional=fractional, trim="-")
    return text.replace("-", "−").replace("inf", "∞")


def subscript(number: int | np.integer) -> str:
    """A whole number in lowered digits."""
    return "".join("₀₁₂₃₄₅₆₇₈₉"[int(digit)] for digit in str(number))
