"""Algebra checked by machine: the book's derivations, and exact answers to small problems."""

from svmlib.symbolic.answers import Verdict, check_answer, check_dual
from svmlib.symbolic.checker import CheckError, Derivation, Step, Undecided, WrongStep, check
from svmlib.symbolic.evaluation import evaluate
from svmlib.symbolic.exact import ExactSolution, exact_svm
from svmlib.symbolic.problem import Problem

__all__ = [
    "CheckError",
    "Derivation",
    "ExactSolution",
    "Problem",
    "Step",
    "Undecided",
    "Verdict",
    "WrongStep",
    "check",
    "check_answer",
    "check_dual",
    "evaluate",
    "exact_svm",
]
