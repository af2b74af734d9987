"""Minimise a Lagrangian, written in the book's notation, over its unknowns."""

from collections.abc import Sequence
from typing import NamedTuple

import sympy as sp

from svmlib.symbolic.counterexample import find_counterexample
from svmlib.symbolic.normal_form import free_indices, normal_form
from svmlib.symbolic.notation import Gradient, family, is_vector


class Minimum(NamedTuple):
    """The dual function, the equations under which it is finite, and where it is attained."""

    value: sp.Expr
    constraints: dict[sp.Expr, sp.Expr]
    minimiser: dict[sp.Expr, sp.Expr]


def minimise(lagrangian: sp.Expr, unknowns: Sequence[sp.Expr]) -> Minimum:
    """Solve for each unknown that enters as a square. Each of the rest becomes a constraint.

    Raises ValueError if the infimum is always −∞, and NotImplementedError if it is in doubt.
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
        if slope.is_zero is False:
            raise ValueError(f"the Lagrangian has no lower bound in {unknown}, at any multipliers")
        # C − αⱼ − μⱼ = 0 holds for each j, and serves to define the last multiplier in it.
        members = sorted(slope.atoms(sp.Indexed), key=str) if free_indices(slope) else []
        if alone := [member for member in members if slope.coeff(member) in (1, -1)]:
            constraints[alone[-1]] = sp.expand(alone[-1] - slope / slope.coeff(alone[-1]))
        elif slope != 0:
            constraints[slope] = sp.S.Zero
    if constraints and not _can_hold(constraints):
        raise NotImplementedError(
            "no multipliers were found that give the Lagrangian a lower bound"
        )
    return Minimum(normal_form(L, dict.fromkeys(linear, 0)), constraints, minimiser)


def _can_hold(constraints: dict[sp.Expr, sp.Expr]) -> bool:
    """Anything follows from constraints that nothing satisfies, so look for something that does."""
    equations = [left - right for left, right in constraints.items()]
    if not sp.Tuple(*equations).has(sp.Indexed):
        return bool(sp.solve(equations, dict=True))
    return find_counterexample(sp.S.Zero, sp.S.One, constraints) is not None
