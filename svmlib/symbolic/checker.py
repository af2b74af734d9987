"""Check equations, and chains of them, for every N and d."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import sympy as sp

from svmlib.symbolic.counterexample import Counterexample, find_counterexample
from svmlib.symbolic.normal_form import is_zero, normal_form, split_given
from svmlib.symbolic.notation import Gradient, family, free_symbols, is_vector
from svmlib.symbolic.rational import without_decimals
from svmlib.symbolic.typeset import latex, prose

Given = Mapping[sp.Expr, sp.Expr]


class CheckError(ValueError):
    """An equation that the checker did not prove."""


class WrongStep(CheckError):
    """A false equation. ``counterexample`` holds numbers that show it."""

    def __init__(self, name: str, counterexample: Counterexample) -> None:
        super().__init__(name, counterexample)
        self.counterexample = counterexample

    def __str__(self) -> str:
        return f"{self.args[0]} is wrong: {self.counterexample}."


class Undecided(CheckError):
    """An equation with neither a proof nor a counterexample, which never counts as a pass."""


def check(
    left: sp.Expr, right: sp.Expr, given: Given | None = None, name: str = "The equation"
) -> bool:
    """Prove that left = right wherever both sides are defined, and return True.

    Parameters
    ----------
    left, right : sympy expressions
        Written in `svmlib.symbolic.notation`, or in ordinary sympy symbols.
    given : dict
        Equations that may be used: definitions, applied in order, such as
        ``{mu[i]: C - alpha[i]}``, and relations such as ``{total(alpha[i] * y[i]): 0}``. An
        equation about point i holds for every i. Gradients are taken before it is used.
    name : str
        What to call the equation in an error.

    Raises
    ------
    WrongStep
        With a counterexample in small whole numbers.
    Undecided
        If there is neither a proof nor a counterexample.
    """
    with sp.evaluate(True):
        left, right, given = _prepared(left, right, given or {})
        if is_vector(left) != is_vector(right) and left != 0 and right != 0:
            raise TypeError(f"{name} has a vector on one side and a scalar on the other.")
        try:
            difference = normal_form(left, given) - normal_form(right, given)
        except NotImplementedError as error:
            raise Undecided(f"{name} is undecided: {error}.") from None
        if is_zero(difference):
            return True
        if counterexample := find_counterexample(left, right, given):
            raise WrongStep(name, counterexample)
    raise Undecided(
        f"{name} is undecided: no counterexample was found, but {difference} is left over."
    )


def _prepared(left: sp.Expr, right: sp.Expr, given: Given) -> tuple[sp.Expr, sp.Expr, Given]:
    """The equation with fractions for decimals, and with plain symbols taken to be real."""
    if not isinstance(given, Mapping):
        raise TypeError("given must be a dict from left sides to right sides, such as {b: 0}.")
    parts = [without_decimals(part) for part in (left, right, *given, *given.values())]
    plain = free_symbols(sp.Tuple(*parts))
    real = {s: sp.Symbol(s.name, real=True) for s in plain if s == sp.Symbol(str(s))}
    left, right, *sides = (part.xreplace(real) for part in parts)
    given = dict(zip(sides[: len(given)], sides[len(given) :], strict=True))
    for gradient in sp.Tuple(left, right).atoms(Gradient):
        function, variable = gradient.args
        varied = family(variable)
        for name, meaning in split_given(given)[0].items():
            if function.has(family(name)) and meaning.has(varied):
                raise ValueError(
                    f"The derivative with respect to {variable} is ambiguous, because {name} is "
                    f"given in terms of {varied}. Substitute for {name} before you differentiate."
                )
    return left, right, given


@dataclass(frozen=True)
class Step:
    """The next line of a derivation, why it equals the last, and the equations that this uses."""

    expression: sp.Expr
    reason: str
    given: Given = field(default_factory=dict)


class Derivation:
    """A chain of equal expressions. It exists only if `check` proves every step.

    A notebook shows the very expressions that were checked, each with its reason.
    """

    def __init__(self, start: sp.Expr, *steps: Step) -> None:
        if not steps or not all(isinstance(step, Step) for step in steps):
            raise TypeError('After its start, write each line as Step(expression, "reason").')
        self.start, self.steps = start, steps
        previous = start
        for number, step in enumerate(steps, start=1):
            check(previous, step.expression, step.given, f"Step {number} ({step.reason})")
            previous = step.expression

    @property
    def result(self) -> sp.Expr:
        """The last line."""
        return self.steps[-1].expression

    def __repr__(self) -> str:
        return f"<Derivation: {'; '.join(step.reason for step in self.steps)}>"

    def _repr_latex_(self) -> str:
        lines = [
            rf"&= {latex(step.expression)} \\ &\qquad {{\small [\,{prose(step.reason)}\,]}}"
            for step in self.steps
        ]
        seal = r"&{\small \checkmark\ \textit{checked for every } N \textit{ and } d}"
        body = r" \\[1ex] ".join([*lines, seal])
        start = latex(self.start)
        if len(start) > 80:  # too wide to share a line with the first step
            start = rf"&{start} \\[1ex]"
        return rf"$$\begin{{aligned}} {start} {body} \end{{aligned}}$$"
