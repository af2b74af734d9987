"""Numbers and symbols as plain Unicode, which needs no typesetter.

In any text of a live figure, the letters 𝐚 to 𝐳 stand for vectors, and are drawn in bold.
"""

from typing import Any

import numpy as np


def shown(value: Any) -> str:
    """A word as it is, a number to a few digits, or a vector in brackets."""
    if isinstance(value, str):
        return value
    if np.ndim(value):
        return f"({', '.join(map(shown, value))})"
    number = round(float(value), 12) + 0
    digits = np.format_float_positional(number, 3, fractional=abs(number) >= 0.1, trim="-")
    return digits.replace("-", "−").replace("inf", "∞")


def subscript(number: int | np.integer) -> str:
    """A whole number in lowered digits."""
    return "".join("₀₁₂₃₄₅₆₇₈₉"[int(digit)] for digit in str(number))
