"""Minimise a Lagrangian, written in the book's notation, over its unknowns."""

from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp

from svmlib.symbolic.normal_form import free_indices, normal_form
from svmlib.symbolic.notation import Gradient, is_vector


class Minimum(NamedTuple):
    """The dual function, the equations under which it is finite, and where it is attained."""

    value: sp.Expr
    constraints: dict[sp.Expr, sp.Expr]
    minimiser: dict[sp.Expr, sp.Expr]


def minimise(lagrangian: sp.Expr, unknowns: Sequence[sp.Expr]) -> Minimum:
    """Solve for each unknown that enters as a square. Each of the rest becomes a constraint.

    Raises NotImplementedError unless the result is sure to be the infimum.
    """
    L, minimiser, linear = normal_form(lagrangian), {}, []
    for unknown in unknowns:
        slope = normal_form(Gradient(L, unknown))
        if not slope.has(family(unknown)):
            linear.append(unknown)
            continue
        rest, own = slope.as_independent(family(unknown), as_Add=True)
        curvature = sp.factor(sp.expand(own / unknown))
        if curvature.has(family(unknown)) or is_vector(curvature) or not curvature.is_nonnegative:
            raise NotImplementedError(
                f"{unknown} does not enter as a positive multiple of a square"
            )
        minimiser[unknown] = sp.expand(-rest / curvature)
        L = normal_form(L, {unknown: minimiser[unknown]})

    constraints: dict[sp.Expr, sp.Expr] = {}
    for unknown in linear:
        slope = normal_form(Gradient(L, unknown))
        if slope.has(*map(family, unknowns)):
            raise NotImplementedError(f"{unknown} is multiplied by an unknown")
        # C − αⱼ − μⱼ = 0 holds for each j, and serves to define the last multiplier in it.
        members = sorted(slope.atoms(sp.Indexed), key=str) if free_indices(slope) else []
        alone = [member for member in members if slope.coeff(member) in (1, -1)]
        if alone:
            (constraints[alone[-1]],) = sp.solve(slope, alone[-1])
        elif slope != 0:
            constraints[slope] = sp.S.Zero
    return Minimum(normal_form(L, dict.fromkeys(linear, 0)), constraints, minimiser)


def family(unknown: sp.Expr) -> sp.Expr:
    """ξ for ξⱼ, and any plain symbol for itself."""
    return getattr(unknown, "base", unknown)
