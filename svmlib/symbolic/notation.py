"""The book's notation as sympy objects: vectors of any dimension d, and sums over any N points.

The symbols are ``w, b, u, x[i], phi[i], y[i], alpha[i], mu[i], xi[i], C, lam, c, t, i, j, N``,
with ``phi[i]`` for :math:`\\varphi(x_i)`. The checker knows that ``y[i]`` is -1 or +1.
"""

from contextlib import AbstractContextManager

import sympy as sp


class Vector(sp.Symbol):
    """A vector of any dimension. Add vectors, scale them, and use `Dot` and `Norm`."""


class VectorFamily(Vector):
    """The name shared by N vectors, as in ``IndexedBase(VectorFamily("x"))``."""


class _Notation(sp.Function):
    def _latex(self, printer: object, exp: str | None = None) -> str:
        from svmlib.symbolic.typeset import latex  # which imports this module

        return latex(self) if exp is None else rf"\left({latex(self)}\right)^{{{exp}}}"


class Dot(_Notation):
    """The dot product of two vectors."""

    nargs = 2
    is_real = True


class Norm(_Notation):
    """The length of a vector."""

    nargs = 1
    is_nonnegative = True


class Gradient(_Notation):
    """``Gradient(expression, variable)``: with respect to a vector, a scalar or ``xi[j]``."""

    nargs = 2


class Named(_Notation):
    """``Named(Symbol(latex), expression)``: shown as its name, and checked as its expression."""

    nargs = 2


N, d = sp.symbols("N d", integer=True, positive=True)
i, j = sp.symbols("i j", integer=True, positive=True)
b, t = sp.symbols("b t", real=True)
c, C, lam = sp.symbols("c C lambda", positive=True)
w, u = Vector("w"), Vector("u")
x, phi = sp.IndexedBase(VectorFamily("x")), sp.IndexedBase(VectorFamily("phi"))
# A slack may be negative in a Lagrangian, where its constraint has become a price.
y, xi = (sp.IndexedBase(name, real=True) for name in ("y", "xi"))
alpha, mu = (sp.IndexedBase(name, nonnegative=True) for name in ("alpha", "mu"))
half = sp.Rational(1, 2)


def total(term: sp.Expr, index: sp.Symbol = i, count: sp.Symbol = N) -> sp.Sum:
    """The sum of `term` over the N points or, with ``count=d``, over the d features."""
    with sp.evaluate(True):
        return sp.Sum(term, (index, 1, count))


def as_written() -> AbstractContextManager[None]:
    """Inside this ``with`` block sympy neither reorders nor simplifies what you type."""
    return sp.evaluate(False)


def family(member: sp.Expr) -> sp.Expr:
    """ξ for ξⱼ, and any plain symbol for itself."""
    return member.base if isinstance(member, sp.Indexed) else member


def free_symbols(expression: sp.Basic) -> set[sp.Basic]:
    """The free symbols, without the name ξ that sympy lists beside each ξⱼ."""
    return expression.free_symbols - {member.base.label for member in expression.atoms(sp.Indexed)}


def is_vector(expression: sp.Expr) -> bool:
    """Whether an expression is a vector or a scalar. Raises TypeError if it is neither."""
    if isinstance(expression, sp.Indexed):
        return isinstance(expression.base.label, Vector)
    if isinstance(expression, sp.Sum):
        return is_vector(expression.function)
    vectors = [is_vector(argument) for argument in expression.args]
    if isinstance(expression, Dot | Norm):
        allowed, result = all(vectors), False
    elif isinstance(expression, Gradient | Named):
        allowed, result = not vectors[0], vectors[1]
    elif isinstance(expression, sp.Add):
        allowed, result = all(vectors) or not any(vectors), vectors[0]
    elif isinstance(expression, sp.Mul):
        allowed, result = sum(vectors) <= 1, any(vectors)
    else:
        allowed, result = not any(vectors), isinstance(expression, Vector)
    if not allowed:
        raise TypeError(
            f"{expression} mixes vectors and scalars. Vectors can be added to vectors and "
            "multiplied by scalars; for anything else use Dot(u, v) or Norm(u)."
        )
    return result
