"""For setting and marking work: fresh problems, and the parts that assignments' checks share."""

from svmlib.coursework.fresh import FreshProblem, fresh_problem
from svmlib.coursework.marking import expect, expect_formula, own_work

__all__ = ["FreshProblem", "expect", "expect_formula", "fresh_problem", "own_work"]
