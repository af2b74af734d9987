"""The question and the worked solution of a fresh problem, in Markdown with LaTeX."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sympy as sp

from svmlib.symbolic import ExactSolution

Points = Sequence[tuple[int, int]]
w1, w2, b, u1, u2 = sp.symbols("w_1 w_2 b u_1 u_2")


class Text(str):
    """Markdown that a notebook typesets."""

    def _repr_markdown_(self) -> str:
        return self


def statement(X: Points, y: Sequence[int], C: sp.Expr, answer: ExactSolution) -> Text:
    """The question. Where the figure cannot show which points matter, it says."""
    free, bound = _kinds(answer, C)
    if answer.w is None:
        task = (
            r"Solve the hard-margin SVM with the kernel $k(\mathbf{u}, \mathbf{v}) = "
            rf"(1 + \mathbf{{u}}^\top\mathbf{{v}})^2$. The support vectors are {_named(free)}. "
            r"Find the multipliers, $b$ and the decision function"
        )
    elif bound:
        task = (
            f"Solve the soft-margin SVM with $C = {sp.latex(C)}$. Only {_named(bound)} has slack, "
            rf"and {_named(free)} are on their gutters. "
            r"Find $\mathbf{w}$, $b$ and the multipliers"
        )
    else:
        task = r"Solve the hard-margin SVM. Find $\mathbf{w}$, $b$ and the multipliers"
    table = _table({r"\mathbf{x}_i": X, "y_i": [f"{label:+}" for label in y]})
    return Text(f"{table}\n\n{task}, and prove that your answer is optimal.")


def worked_solution(X: Points, y: Sequence[int], C: sp.Expr, answer: ExactSolution) -> Text:
    """Solve the KKT equations for the right guess, and then test the guess."""
    steps = _by_kernel(X, y, answer) if answer.w is None else _by_gutters(X, y, C, answer)
    columns = {r"\alpha_i": answer.alpha, "m_i": answer.margins}
    square = 2 * (sum(answer.alpha) - answer.value)
    cost = [rf"\tfrac12 \cdot {sp.latex(square)}"]
    cost += [rf"{sp.latex(C)} \cdot {sp.latex(1 - m)}" for m in answer.margins if m < 1]
    soft = r" The one with slack has $\alpha_i = C$, and the others are below $C$."
    check = [
        "**The check.** Here are the multipliers, with the functional margins.",
        _table(columns),
        "No multiplier is negative, the free support vectors have $m_i = 1$, and any "
        rf"point with $\alpha_i = 0$ has $m_i > 1$.{soft if C.is_finite else ''} "
        "So the KKT conditions hold, and the answer is optimal. "
        rf"With $\|\mathbf{{w}}\|^2 = {sp.latex(square)}$, the two objectives agree:",
        _display(
            f"F = {' + '.join(cost)} = {sp.latex(answer.value)}",
            rf"g = {sp.latex(sum(answer.alpha))} - {cost[0]} = {sp.latex(answer.value)}",
        ),
    ]
    return Text("\n\n".join(steps + check))


def _by_gutters(X: Points, y: Sequence[int], C: sp.Expr, answer: ExactSolution) -> list[str]:
    (free, bound), w = _kinds(answer, C), answer.w or ()
    beta = {i: y[i] * _alpha(i) for i in free} | {i: y[i] * C for i in bound}
    known = f", and $\\alpha_{bound[0] + 1} = C$ because that point has slack" if bound else ""
    return [
        f"**The street.** {'We are told' if bound else 'The figure suggests'} that "
        f"{_named(free)} are on their gutters. "
        r"Each gives an equation $\mathbf{w}^\top\mathbf{x}_i + b = y_i$:",
        _equations((_in_order(X[i][0] * w1, X[i][1] * w2, b), y[i]) for i in free),
        rf"So $\mathbf{{w}} = {sp.latex(w)}$ and $b = {sp.latex(answer.b)}$.",
        rf"**The multipliers.** Points beyond their gutters have $\alpha_i = 0${known}. The two "
        r"entries of $\sum_i \alpha_i y_i \mathbf{x}_i = \mathbf{w}$, and the balance, say",
        _equations(
            [
                *((_in_order(*(beta[i] * X[i][n] for i in beta)), w[n]) for n in (0, 1)),
                (_in_order(*beta.values()), 0),
            ]
        ),
        f"So {_values(free, answer)}.",
    ]


def _by_kernel(X: Points, y: Sequence[int], answer: ExactSolution) -> list[str]:
    free, _ = _kinds(answer, sp.oo)

    def k(u: Any, v: Any) -> sp.Expr:
        return sp.S(1 + u[0] * v[0] + u[1] * v[1]) ** 2

    def f(u: Any, alpha: Any, bias: sp.Expr) -> sp.Expr:
        return _in_order(*(alpha(j) * y[j] * k(X[j], u) for j in free), bias)

    gram = sp.Matrix([[k(u, v) for v in X] for u in X])
    decision = sp.expand(f((u1, u2), answer.alpha.__getitem__, answer.b).doit())
    return [
        "**The Gram matrix** is",
        _display(f"K = {sp.latex(gram, mat_delim='(')}"),
        r"**The multipliers.** Each support vector is on its gutter, so "
        r"$\sum_j \alpha_j y_j K_{ij} + b = y_i$. With the balance, that gives",
        _equations(
            [
                *((f(X[i], _alpha, b), y[i]) for i in free),
                (_in_order(*(y[i] * _alpha(i) for i in free)), 0),
            ]
        ),
        f"So {_values(free, answer)}, and $b = {sp.latex(answer.b)}$. Multiplying out "
        r"$\sum_j \alpha_j y_j k(\mathbf{x}_j, \mathbf{u}) + b$,",
        _display(rf"f(\mathbf{{u}}) = {sp.latex(decision)}"),
    ]


def _kinds(answer: ExactSolution, C: sp.Expr) -> tuple[list[int], list[int]]:
    alpha = dict(enumerate(answer.alpha))
    return [i for i in alpha if 0 < alpha[i] < C], [i for i in alpha if alpha[i] == C]


def _alpha(i: int) -> sp.Symbol:
    return sp.Symbol(f"alpha_{i + 1}")


def _in_order(*terms: sp.Expr) -> sp.Expr:
    return sp.Add(*(term for term in terms if term != 0), evaluate=False)


def _listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))


def _named(points: list[int]) -> str:
    return _listed([rf"$\mathbf{{x}}_{i + 1}$" for i in points])


def _values(points: list[int], answer: ExactSolution) -> str:
    return _listed([rf"$\alpha_{i + 1} = {sp.latex(answer.alpha[i])}$" for i in points])


def _equations(sides: Iterable[tuple[Any, Any]]) -> str:
    return _display(
        *(f"{sp.latex(left, order='none')} = {sp.latex(right)}" for left, right in sides)
    )


def _display(*equations: str) -> str:
    rows = " \\\\\n".join(equation.replace(" = ", " &= ", 1) for equation in equations)
    return f"$$\n\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\n$$"


def _table(columns: Mapping[str, Sequence[Any]]) -> str:
    count = len(next(iter(columns.values())))
    rows = [["$i$", *map(str, range(1, count + 1))], ["---"] * (count + 1)]
    rows += [[f"${entry}$" for entry in (name, *values)] for name, values in columns.items()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
