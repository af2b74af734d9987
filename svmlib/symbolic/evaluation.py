"""Put numbers into an expression that is written for any N and d."""

from typing import Any

import sympy as sp

from svmlib.symbolic.counterexample import Example
from svmlib.symbolic.normal_form import free_indices
from svmlib.symbolic.notation import is_vector
from svmlib.symbolic.rational import as_rational, without_decimals


def evaluate(expression: sp.Expr, **values: Any) -> Any:
    """The exact value of an expression: a number, or a tuple if it is a vector.

    Name each symbol, as in ``evaluate(L, w=(3, 4), b=-22, x=[(4, 5), (0, 3)], y=[1, -1],
    alpha=[1, 2])``. N and d are read from the values, and an index such as ``j=2`` counts from 1.
    """
    expression = without_decimals(expression)
    is_vector(expression)  # which refuses a mixture of vectors and scalars
    values = {"lambda" if name == "lam" else name: value for name, value in values.items()}
    families = {str(member.base) for member in expression.atoms(sp.Indexed)}
    indices = free_indices(expression)
    names = {str(s) for s in expression.free_symbols if s.is_Symbol} - {"N", "d"}
    if loose := sorted({str(index) for index in indices} - set(values)):
        raise ValueError(f"The index {loose[0]} is not summed over, as in total(term, {loose[0]}).")
    if missing := sorted(names - set(values)):
        raise ValueError(
            f"The expression contains {', '.join(missing)}, for which no value is given."
        )

    flat = {name: value for name, value in values.items() if name not in families}
    for name in families:
        flat |= {f"{name}[{n}]": member for n, member in enumerate(values[name], start=1)}
    vectors = {str(s) for s in expression.atoms(sp.Symbol) if is_vector(s)}
    lengths = {len(v) for name, v in flat.items() if name.partition("[")[0] in vectors}
    counts = {len(values[name]) for name in families}
    for sizes, name in [(lengths, "d"), (counts, "N")]:
        sizes.update([values[name]] if name in values else [])
    if len(lengths) > 1 or len(counts) > 1:
        raise ValueError("All vectors need the same length d, and all lists the same length N.")
    example = Example(max(counts, default=1), max(lengths, default=1))
    column = example.column(expression, {i: sp.Integer(values[str(i)]) for i in indices})

    numbers: dict[sp.Symbol, sp.Rational] = {}
    for name, unknown in example.unknowns.items():
        if name not in flat:
            raise ValueError(f"The expression contains {name}, for which no value is given.")
        is_column = isinstance(unknown, sp.MatrixBase)
        pairs = zip(unknown, flat[name], strict=True) if is_column else [(unknown, flat[name])]
        numbers |= {symbol: as_rational(number, name) for symbol, number in pairs}
    column = column.xreplace(numbers)
    return tuple(column) if is_vector(expression) else column[0]
