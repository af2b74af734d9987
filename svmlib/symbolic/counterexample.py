"""Look for small whole numbers at which two expressions differ.

This writes out every sum and every vector, and shares no algebra with the normal form.
"""

import random
from collections.abc import Mapping
from dataclasses import dataclass
from functools import reduce
from itertools import product
from operator import add, mul
from typing import Any

import sympy as sp

from svmlib.symbolic.normal_form import free_indices, split_given
from svmlib.symbolic.notation import Dot, Gradient, N, Named, Norm, Vector, d, is_vector, y


@dataclass(frozen=True)
class Counterexample:
    """Values of the symbols, and what the two sides come to there."""

    values: dict[str, Any]
    left: Any
    right: Any

    @property
    def setting(self) -> str:
        """The values, written out."""
        return ", ".join(f"{name} = {value}" for name, value in self.values.items())

    def __str__(self) -> str:
        sides = f"the left side is {self.left} but the right side is {self.right}"
        return f"with {self.setting}, {sides}" if self.values else sides


def find_counterexample(
    left: sp.Expr, right: sp.Expr, given: Mapping[sp.Expr, sp.Expr] | None = None
) -> Counterexample | None:
    """Try N = d = 2 and N = d = 3, with values that satisfy `given` and the symbols' signs."""
    definitions, relations = split_given(given or {})
    sides = sp.Tuple(left, right)
    everything = sp.Tuple(sides, *relations, *definitions.items())
    subscripts = (n for member in everything.atoms(sp.Indexed) for n in member.indices)
    least = max([2, *(int(n) for n in subscripts if n.is_Integer)])
    for size in (least, least + 1):
        for place in _places(sides, 2):
            example = Example(size, size)
            columns = [example.column(side, place) for side in sides]
            columns += [example.column(r, at) for r in relations for at in _places(r, size)]
            for name, meaning in definitions.items():
                rule = example.rule(name, meaning, place)
                columns = [column.xreplace(rule) for column in columns]
            if found := _search(columns, example):
                values, *results = found
                setting = {str(s): n for s, n in (example.sizes | place).items() if sides.has(s)}
                return Counterexample(setting | values, *results)
    return None


def _places(expression: sp.Expr, size: int) -> list[dict]:
    """Every way to give the free indices values from 1 to `size`."""
    indices = sorted(free_indices(expression), key=str)
    choices = product(sp.Range(1, size + 1), repeat=len(indices))
    return [dict(zip(indices, choice, strict=True)) for choice in choices]


class Example:
    """The notation at one N and one d, with a plain symbol for every number."""

    def __init__(self, points: int, features: int) -> None:
        self.sizes = {N: sp.Integer(points), d: sp.Integer(features)}
        self.unknowns: dict[str, Any] = {}
        self.labels: set[sp.Symbol] = set()

    def column(self, e: sp.Expr, place: dict) -> sp.Matrix:
        return sp.Matrix([self.write_out(e, place)])

    def rule(self, name: sp.Expr, meaning: sp.Expr, place: dict) -> dict:
        """A definition, number by number."""
        rule: dict = {}
        for here in _places(name, self.sizes[N]):
            old, new = (self.column(e, place | here) for e in (name, meaning))
            rule.update(zip(old, list(new) * (len(old) // len(new)), strict=True))
        return rule

    def write_out(self, e: sp.Expr, place: dict) -> Any:
        if e in (N, d) or e in place:
            return (self.sizes | place)[e]
        if isinstance(e, sp.Symbol | sp.Indexed):
            return self._unknown(e, place)
        if isinstance(e, sp.Sum):
            *inner, (index, low, high) = e.limits
            term = sp.Sum(e.function, *inner) if inner else e.function
            span = range(self.write_out(low, place), self.write_out(high, place) + 1)
            return reduce(add, (self.write_out(term, place | {index: sp.Integer(n)}) for n in span))
        if isinstance(e, Named):
            return self.write_out(e.args[1], place)
        parts = [self.write_out(argument, place) for argument in e.args]
        if isinstance(e, Dot | Norm):
            value = parts[0].dot(parts[-1])
            return value if isinstance(e, Dot) else sp.sqrt(value)
        if isinstance(e, Gradient):
            return parts[1].applyfunc(parts[0].diff) if is_vector(e) else parts[0].diff(parts[1])
        if e.is_Add or e.is_Mul:
            return reduce(add if e.is_Add else mul, parts)
        return e.func(*parts) if parts else e

    def _unknown(self, e: sp.Expr, place: dict) -> Any:
        symbol, name = e, str(e)
        if isinstance(e, sp.Indexed):
            symbol, name = e.base.label, f"{e.base}{[self.write_out(n, place) for n in e.indices]}"
        if name not in self.unknowns:
            if isinstance(symbol, Vector):
                self.unknowns[name] = sp.Matrix([sp.Dummy(real=True) for _ in range(self.sizes[d])])
            else:
                self.unknowns[name] = sp.Dummy(**({"real": True} | symbol.assumptions0))
            if isinstance(e, sp.Indexed) and e.base == y:
                self.labels.add(self.unknowns[name])
        return self.unknowns[name]


def _search(columns: list[sp.Matrix], example: Example) -> tuple[dict[str, Any], Any, Any] | None:
    left, right, *relations = columns
    used = set().union(*(column.free_symbols for column in columns))
    shown = {name: sp.Matrix([value]) for name, value in sorted(example.unknowns.items())}
    shown = {name: value for name, value in shown.items() if value.free_symbols & used}
    choices = {
        symbol: [-1, 1]
        if symbol in example.labels
        else [n for n in range(-2, 4) if sp.check_assumptions(sp.Integer(n), against=symbol)]
        for value in shown.values()
        for symbol in value
    }
    satisfied = sp.lambdify(list(choices), [entry for column in relations for entry in column])
    rng, tried = random.Random(0), 0
    for _ in range(20_000):
        numbers = [rng.choice(options) for options in choices.values()]
        try:
            if any(satisfied(*numbers)):
                continue
        except ZeroDivisionError:
            continue
        values = dict(zip(choices, map(sp.Integer, numbers), strict=True))
        sides = [side.xreplace(values) for side in (left, right)]
        defined = all(entry.is_real for side in sides for entry in side)
        pairs = zip(*(list(side) * (example.sizes[d] // len(side)) for side in sides), strict=True)
        if defined and any(abs(sp.N(p - q, 30)) > 1e-20 for p, q in pairs):
            named = {name: _plain(value.xreplace(values)) for name, value in shown.items()}
            return named, _plain(sides[0]), _plain(sides[1])
        if (tried := tried + 1) == 25:
            break
    return None


def _plain(column: sp.Matrix) -> Any:
    return column[0] if len(column) == 1 else tuple(column)
