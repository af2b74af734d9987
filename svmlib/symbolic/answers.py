"""Check my algebra: a verdict on a result of your own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from svmlib.symbolic.checker import Given, Undecided, WrongStep, check
from svmlib.symbolic.counterexample import Counterexample
from svmlib.symbolic.lagrangian import minimise
from svmlib.symbolic.notation import Gradient, family, free_symbols, is_vector, j
from svmlib.symbolic.rational import without_decimals


@dataclass(frozen=True, repr=False)
class Verdict:
    """True only if the answer was proved right. ``counterexample`` is set if one was found."""

    right: bool
    message: str
    counterexample: Counterexample | None = None

    def __bool__(self) -> bool:
        return self.right

    def __repr__(self) -> str:
        return self.message


def check_answer(answer: Any, expected: Any, given: Given | None = None) -> Verdict:
    """Say whether an answer equals what is expected, in whatever form it is written.

    Parameters
    ----------
    answer : sympy expression or number, or a list of them
        It must be worked out, with no `Gradient` left in it.
    expected : the same
        It need not be worked out: ``check_answer(mine, Gradient(L, w))`` checks a gradient, and
        ``check_answer(new_line, old_line)`` checks a step.
    given : dict
        Equations that may be used, as in `check`.
    """
    if isinstance(answer, sp.Rel) or isinstance(expected, sp.Rel):
        raise TypeError("Compare two expressions, and not two equations or inequalities.")
    if _is_list(expected):
        answer, expected = _rows(answer), _rows(expected)
        if not _is_list(answer) or len(answer) != len(expected):
            return Verdict(False, f"Not right: the answer should have {len(expected)} entries.")
        for n, pair in enumerate(zip(answer, expected, strict=True), start=1):
            if not (verdict := check_answer(*pair, given)):
                return Verdict(False, f"Entry {n}. {verdict}", verdict.counterexample)
        return Verdict(True, "Right.")
    expected = without_decimals(expected)
    wants_vector = is_vector(expected)
    try:
        answer = worked_out(answer)
        answer = _matched(answer, sp.Tuple(expected, *(given or {}).items()))
        if is_vector(answer) != wants_vector and 0 not in (answer, expected):
            raise TypeError(f"The answer should be a {'vector' if wants_vector else 'number'}.")
    except TypeError as error:
        return Verdict(False, f"Not right. {error}")
    try:
        check(answer, expected, given)
    except WrongStep as error:
        found = error.counterexample
        example = f"With {found.setting}, yours" if found.values else "Yours"
        return Verdict(
            False, f"Not right. {example} is {found.left}, but it should be {found.right}.", found
        )
    except Undecided:
        return Verdict(
            False, "Undecided: neither a proof nor a counterexample was found. Try a simpler form."
        )
    return Verdict(True, "Right.")


def check_dual(answer: Any, lagrangian: sp.Expr, unknowns: Sequence[sp.Expr]) -> Verdict:
    """Say whether an answer is the least value of a Lagrangian over `unknowns`, such as [w, b, xi].

    Each unknown must enter linearly, or as a positive multiple of its square. A linear one puts a
    constraint on the multipliers, and your answer need be right only where the constraints hold.
    """
    lagrangian = without_decimals(lagrangian)
    unknowns = [
        u[j] if isinstance(u, sp.IndexedBase) else _matched(u, lagrangian) for u in unknowns
    ]
    if absent := [str(u) for u in unknowns if not lagrangian.has(family(u))]:
        raise ValueError(f"The Lagrangian does not contain {' or '.join(absent)}.")
    used = {str(symbol) for symbol in getattr(answer, "free_symbols", ())}
    if left := sorted(used & {str(family(u)) for u in unknowns}):
        return Verdict(False, f"Not finished: a dual function cannot contain {' or '.join(left)}.")
    try:
        value, constraints, _ = minimise(lagrangian, unknowns)
    except NotImplementedError as error:
        return Verdict(False, f"Undecided: {error}.")
    except ValueError as error:
        return Verdict(False, f"Not right: {error}.")
    return check_answer(answer, value, constraints)


def worked_out(answer: Any) -> sp.Expr:
    """The answer as an expression. Raises TypeError, with the reason, if it is unfinished."""
    if answer is None or answer is Ellipsis:
        raise TypeError("There is no answer yet.")
    try:
        expression = without_decimals(answer)
    except (sp.SympifyError, ValueError):
        expression = None
    if not isinstance(expression, sp.Expr) or _is_list(expression):
        raise TypeError(f"The answer should be one sympy expression, not {answer!r}.")
    if expression.has(Gradient, sp.Derivative):
        raise TypeError("The answer still has a derivative in it. Work that out.")
    if expression.has(sp.nan, sp.zoo):
        raise TypeError("The answer divides by zero.")
    return expression


def _matched(expression: sp.Expr, model: sp.Basic) -> sp.Expr:
    """Replace each plain symbol by its namesake in the model, however the two were declared."""

    def plain(e: sp.Basic) -> dict[str, sp.Symbol]:
        return {s.name: s for s in free_symbols(e) if type(s) is sp.Symbol}

    namesakes = plain(model)
    return expression.xreplace({s: namesakes.get(name, s) for name, s in plain(expression).items()})


def _rows(value: Any) -> Any:
    is_table = isinstance(value, sp.MatrixBase) and min(value.shape) > 1
    return value.tolist() if is_table else value


def _is_list(value: Any) -> bool:
    return (
        isinstance(value, list | tuple | sp.Tuple | sp.MatrixBase) or getattr(value, "ndim", 0) > 0
    )
