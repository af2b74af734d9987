"""Rewrite an expression, for all N and d at once, so that equal expressions look the same.

Only rules that hold in every dimension are used: the dot product is symmetric and linear in each
argument, sums are linear and can be swapped, a summation index can be renamed, and yᵢ² = 1.
"""

from collections.abc import Mapping
from itertools import permutations, product

import sympy as sp

from svmlib.symbolic.notation import Dot, Gradient, N, Named, Norm, Vector, d, is_vector, y

INDICES = sp.symbols("i j l n p q r s", integer=True, positive=True)


class _Over(sp.Function):
    """A factor that stands for a sum sign, so that a product of sums is an ordinary product."""


def normal_form(expression: sp.Expr, given: Mapping[sp.Expr, sp.Expr] | None = None) -> sp.Expr:
    """The expression multiplied out into a sum of simple terms, using the equations in `given`."""
    definitions, relations = split_given(given or {})
    result = _normal(_define(_unfold(expression), definitions))
    pending = [_normal(_define(_unfold(relation), definitions)) for relation in relations]
    while pending:
        relation = pending.pop(0)
        free = sorted(free_indices(relation), key=str)
        for names in product(INDICES[:2], repeat=len(free)):  # it holds for every index
            renamed = _normal(
                _fresh_indices(relation).xreplace(dict(zip(free, names, strict=True)))
            )
            result, *pending = (_eliminate(renamed, e) for e in (result, *pending))
    return result


def split_given(given: Mapping[sp.Expr, sp.Expr]) -> tuple[dict[sp.Expr, sp.Expr], list[sp.Expr]]:
    """Definitions of a symbol or of a family such as mu[i], and relations, each equal to zero."""
    definitions, relations = {}, []
    for left, right in given.items():
        if isinstance(left, sp.Symbol | sp.Indexed):
            definitions[left] = sp.sympify(right, strict=True)
        else:
            relations.append(left - right)
    return definitions, relations


def is_zero(form: sp.Expr) -> bool:
    """Whether a normal form can be proved to be zero."""
    if form == 0:
        return True
    unknowns = {atom: sp.Dummy(real=True) for atom in form.atoms(sp.Sum, Dot)}
    unknowns |= {atom: sp.Dummy(nonnegative=True) for atom in form.atoms(Norm)}
    return sp.simplify(form.xreplace(unknowns)) == 0


def _unfold(expression: sp.Expr) -> sp.Expr:
    """Replace names by what they name, and carry out differentiation."""
    return expression.replace(Named, lambda _, meaning: meaning).replace(Gradient, _gradient)


def free_indices(expression: sp.Expr) -> set[sp.Symbol]:
    """The symbols that serve as subscripts and are not summed over."""
    subscripts = sp.Tuple(*(n for member in expression.atoms(sp.Indexed) for n in member.indices))
    return subscripts.free_symbols & expression.free_symbols - {N}


def _eliminate(relation: sp.Expr, expression: sp.Expr) -> sp.Expr:
    """Use relation = 0 to remove one of its terms, for choice a sum or a dot product."""
    terms = [term for term in sp.ordered(sp.Add.make_args(relation)) if not term.is_number]
    if not terms:
        return expression
    factor, atom = max(
        terms, key=lambda t: (t.has(sp.Sum, Dot, Norm), t.has(sp.Indexed))
    ).as_coeff_Mul()
    mark = sp.Dummy()
    marked = expression.replace(lambda e: e.func == atom.func, lambda e: e.subs(atom, mark))
    return _normal(marked.xreplace({mark: sp.expand(atom - relation / factor)}))


def _fresh_indices(expression: sp.Expr) -> sp.Expr:
    """Give every sum an index of its own, so that no substitution can be captured by one."""

    def rebind(term: sp.Expr, *limits: sp.Tuple) -> sp.Expr:
        for index, low, high in limits:
            new = sp.Dummy(integer=True, positive=True)
            term = sp.Sum(term.xreplace({index: new}), (new, low, high))
        return term

    return expression.replace(sp.Sum, rebind)


def _define(expression: sp.Expr, definitions: Mapping[sp.Expr, sp.Expr]) -> sp.Expr:
    for name, meaning in definitions.items():
        expression, meaning = _fresh_indices(expression), _fresh_indices(_unfold(meaning))
        rule = {name: meaning}
        if isinstance(name, sp.Indexed):
            for member in [a for a in expression.atoms(sp.Indexed) if a.base == name.base]:
                place = dict(zip(name.indices, member.indices, strict=True))
                place = {old: new for old, new in place.items() if old.is_Symbol and old != N}
                if name.xreplace(place) == member:
                    rule[member] = meaning.xreplace(place)
        expression = expression.xreplace(rule)
    return expression


def _gradient(expression: sp.Expr, variable: sp.Expr) -> sp.Expr:
    """Move the variable by t along a direction h, differentiate at t = 0, and read off ∇ᵀh."""
    if isinstance(variable, sp.IndexedBase):
        raise TypeError(f"Differentiate with respect to one member, such as {variable}[j].")
    t, h = sp.Dummy(real=True), Vector("_direction")
    step = t * h if is_vector(variable) else t
    if isinstance(variable, sp.Indexed):
        member = variable.base[tuple(sp.Dummy(integer=True) for _ in variable.indices)]
        is_it = sp.Mul(*map(sp.KroneckerDelta, member.indices, variable.indices))
        moved = {member: member + step * is_it}
    else:
        moved = {variable: variable + step}
    slope = _normal(_normal(_define(expression, moved)).diff(t).xreplace({t: 0}))
    return slope.replace(Dot, lambda p, q: q if p == h else p if q == h else Dot(p, q))


def _normal(expression: sp.Expr) -> sp.Expr:
    opened = sp.expand(_open(expression))
    return sp.Add(*(_close(term) for term in sp.Add.make_args(opened)))


def _open(expression: sp.Expr) -> sp.Expr:
    """Turn sum signs into factors, and spread dot products over their arguments."""
    if isinstance(expression, sp.Sum):
        *inner, (index, low, high) = expression.limits
        term = sp.Sum(expression.function, *inner) if inner else expression.function
        if low.is_Integer and high.is_Integer:
            return sp.Add(*(_open(term.subs(index, n)) for n in range(low, high + 1)))
        if low != 1 or high not in (N, d):
            raise NotImplementedError(f"a sum must run from 1 to notation.N, not {low} to {high}")
        new = sp.Dummy(integer=True, positive=True)
        return _Over(new, high) * _open(term.subs(index, new))
    if isinstance(expression, Dot):
        left, right = (_vector_terms(side) for side in expression.args)
        return sp.Add(*(p * q * _dot(u, v) for p, u in left for q, v in right))
    if isinstance(expression, Norm):
        return sp.sqrt(sp.factor(_normal(Dot(*expression.args * 2))))
    if expression.is_Pow and expression.exp.is_Integer and expression.exp > 0:
        base, power = expression.args
        if isinstance(base, Norm) and power % 2 == 0:
            base, power = Dot(*base.args * 2), power // 2
        return sp.Mul(*(_open(base) for _ in range(power)))  # each copy gets its own indices
    if expression.is_Add or expression.is_Mul:
        return expression.func(*map(_open, expression.args))
    if not expression.args or isinstance(expression, sp.Indexed):
        return expression
    # No sum sign can pass through a square root, a maximum or a division.
    return expression.func(*(_normal(a) if isinstance(a, sp.Expr) else a for a in expression.args))


def _vector_terms(vector: sp.Expr) -> list[tuple[sp.Expr, sp.Expr]]:
    """A vector as a list of (scalar, plain vector)."""
    terms = []
    for term in sp.Add.make_args(sp.expand(_open(vector))):
        vectors, scalars = sp.sift(sp.Mul.make_args(term), is_vector, binary=True)
        if term != 0:
            terms.append((sp.Mul(*scalars), vectors[0]))
    return terms


def _dot(u: sp.Expr, v: sp.Expr) -> sp.Expr:
    return Norm(u) ** 2 if u == v else Dot(*sorted((u, v), key=str))


def _close(term: sp.Expr) -> sp.Expr:
    """Turn the factors that stand for sum signs back into sums, as small as they can be."""
    counts = dict(over.args for over in term.atoms(_Over))
    indices, term = set(counts), term.replace(_Over, lambda *_: sp.S.One)
    while deltas := [
        factor
        for factor in sp.Mul.make_args(term)
        if isinstance(factor, sp.KroneckerDelta)
        and indices & set(factor.args)
        and all(counts.get(index, N) == N for index in factor.args)
    ]:
        summed, other = sorted(deltas[0].args, key=lambda index: index not in indices)
        term = _fresh_indices(term).xreplace({summed: other})
        indices.remove(summed)
    factors = list(sp.Mul.make_args(_tidy(term)))
    result = sp.S.One
    while indices:
        # Factors that are linked by shared indices make one sum.
        group, inside = {indices.pop()}, []
        while linked := [factor for factor in factors if factor.free_symbols & group]:
            inside += linked
            factors = [factor for factor in factors if factor not in linked]
            group |= indices & sp.Mul(*linked).free_symbols
        indices -= group
        ranges = {index: counts[index] for index in group}
        result *= _standard_sum(sp.Mul(*inside), ranges) if inside else counts[group.pop()]
    return result * sp.Mul(*factors)


def _standard_sum(term: sp.Expr, counts: dict[sp.Dummy, sp.Symbol]) -> sp.Expr:
    """Of all the ways to name the indices, the one that comes first alphabetically."""
    names = [name for name in INDICES if not term.has(name)][: len(counts)]
    renamings = [dict(zip(order, names, strict=True)) for order in permutations(counts)]
    best = min(renamings, key=lambda renaming: str(_tidy(term.xreplace(renaming))))
    limits = [(name, 1, counts[index]) for index, name in reversed(best.items())]
    return sp.Sum(_tidy(term.xreplace(best)), *limits)


def _tidy(term: sp.Expr) -> sp.Expr:
    def is_label(e: sp.Expr) -> bool:
        return isinstance(e, sp.Indexed) and e.base == y

    term = term.replace(Dot, _dot).replace(sp.Abs, lambda e: sp.S.One if is_label(e) else sp.Abs(e))
    return term.replace(
        lambda e: e.is_Pow and is_label(e.base) and e.exp.is_Integer,
        lambda e: e.base ** (e.exp % 2),
    )
