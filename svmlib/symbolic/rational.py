"""Read decimals as the fractions that were meant: 0.1 as 1/10, and 1/3 as a third."""

from fractions import Fraction
from math import isclose
from typing import Any

import sympy as sp


def as_rational(value: Any, name: str = "A number") -> sp.Rational:
    """One number as a fraction."""
    inexact = isinstance(value, float | sp.Float)
    try:
        exact = Fraction(str(float(value) if inexact else value))
    except ValueError:
        raise ValueError(f"{name} must hold finite, rational numbers, not {value}.") from None
    simple = exact.limit_denominator(10_000)
    return sp.Rational(simple if inexact and float(simple) == float(value) else exact)


def without_decimals(expression: Any) -> sp.Basic:
    """An expression with every decimal in it as an exact number."""
    expression = sp.sympify(expression, strict=True)
    return expression.xreplace({n: _meant(n) for n in expression.atoms(sp.Float)})


def _meant(number: sp.Float) -> sp.Expr:
    """sympy works 0.1 * 3 and 2 ** 0.5 out in floating point as they are typed. Undo that."""
    exact = as_rational(number)
    simple, square = (sp.Rational(n).limit_denominator(10_000) for n in (exact, exact**2))
    guesses = (simple, sp.sign(exact) * sp.sqrt(square))
    return next((guess for guess in guesses if isclose(guess, exact, rel_tol=1e-15)), exact)
