"""Climb a dual of any size: SMO on one block after another, and a check of the whole in float64."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from svmlib.checks import Array, require_memory
from svmlib.errors import NotSeparableError
from svmlib.kernel_matrix import KernelMatrix
from svmlib.solvers.blocks import NEWCOMERS, choose_block, still_in_play
from svmlib.solvers.free_set import newton_step
from svmlib.solvers.progress import Report
from svmlib.solvers.region import Region, as_one_group
from svmlib.solvers.smo import smo
from svmlib.solvers.solution import snap


@dataclass
class Ascent:
    """Maximise targetᵀβ − ½βᵀKβ over a region, keeping its sums as they are at the start.

    Both methods start from a feasible β, and return a better one with its score target − Kβ.
    """

    region: Region
    report: Report
    history: list[Array] | None = None
    steps: int = 0
    rounds: int = 0
    steps_since_newton: int = 0

    def exactly(self, K: Array, target: Array, beta: Array, tol: float) -> tuple[Array, Array]:
        """Solve a problem that is small enough for its K to be stored."""
        beta = self._solve_block(
            K, np.arange(len(target)), beta, target - K @ beta, tol, rounds=1000
        )
        for _ in range(2):  # solve the free points' equations, again if one of them was at a bound
            newton_step(K, beta, target - K @ beta, self.region)
            beta = np.sign(beta) * snap(np.abs(beta), self._width, K.diagonal())
        return beta, target - K @ beta

    def by_blocks(
        self, K: KernelMatrix, target: Array, beta: Array, score: Array, tol: float
    ) -> tuple[Array, Array]:
        """Solve a large problem. float32 may guide the search, but only float64 can end it."""
        tame = K.float32_will_do and self._width.max() <= 1e3
        guide = K.rough() if tame else K
        worst = self.region.violation(beta, score)
        while worst > tol and not self._exhausted():
            trial = self._sweep(guide, beta, score, 0.8 * (tol if guide is K else max(tol, 1e-4)))
            # Updating the old score is cheaper, but with large numbers its errors would pile up.
            base, change = (score, trial - beta) if tame else (target, trial)
            trial_score = base - K[:, change != 0] @ change[change != 0]
            if (trial - beta) @ (score + trial_score) > 0:  # twice the gain in the dual
                beta, score = trial, trial_score
                worst = self.region.violation(beta, score)
            elif guide is K:
                break
            if beta is not trial or worst <= 1e-4:
                guide = K
        return beta, score

    @property
    def _width(self) -> Array:
        return self.region.high - self.region.low

    def _exhausted(self) -> bool:
        return self.rounds > 3000 + len(self.region.low)

    def _sweep(self, K: KernelMatrix, beta: Array, score: Array, tol: float) -> Array:
        """Work block by block, setting aside the points that settle, until the rest are optimal."""
        active, rng = np.arange(len(beta)), np.random.default_rng(self.rounds)
        K_active, walls = K, self.region.barriers(beta)
        while not self._exhausted():
            rising, falling = as_one_group(score + walls)
            worst = rising.max() - falling.min()
            if worst <= tol:
                break
            self.report(f"KKT violation {worst:.2g}, {np.count_nonzero(beta)} support vectors")
            keep = still_in_play(rising, falling)
            if len(active) > NEWCOMERS and keep.mean() < 0.9:  # enough to be worth the copying
                active, score, walls = active[keep], score[keep], walls[..., keep]
                K_active, rising, falling = K_active[keep, :], rising[keep], falling[keep]
            local = choose_block(rising, falling, rng)
            block, is_last = active[local], len(local) == len(active)
            # Precision is wasted on a block whose scores the next block will disturb.
            goal, rounds = (tol, 200) if is_last else (max(0.9 * tol, worst / 3), 1)
            new = self._solve_block(
                K[block, block].toarray(), block, beta, score[local], goal, rounds
            )
            moved = block[new[block] != beta[block]]
            delta, beta = new[moved] - beta[moved], new
            if is_last or len(moved) == 0:
                break
            score = score - K_active[:, moved] @ delta
            walls[..., local] = self.region[block].barriers(beta[block])
        return beta

    def _solve_block(
        self, K: Array, block: NDArray[np.intp], beta: Array, score: Array, tol: float, rounds: int
    ) -> Array:
        """Take SMO steps, and a Newton step whenever they have cost as much as one."""
        beta, part, region, diagonal = beta.copy(), beta[block], self.region[block], K.diagonal()

        for group in region.groups:  # only differences matter, and float32 has few digits to spare
            if (anchors := group & region.is_free(part)).any():
                score = score - group * score[anchors].mean()

        def remember(values: list[float] | Array) -> None:
            if self.history is not None:
                require_memory(len(self.history), len(beta), "Record a smaller problem.")
                beta[block] = values
                self.history.append(beta.copy())

        for _ in range(rounds):
            budget, after_step = len(block) // 3 + 10, remember if self.history else None
            part, score, steps = smo(K, part, score, region, tol, budget, after_step)
            self.steps, self.rounds = self.steps + steps, self.rounds + 1
            self.steps_since_newton += steps
            free = np.count_nonzero(region.is_free(part))
            # In SMO steps. Far from the optimum it meets many more bounds, each at a cost.
            newton_cost = (2 if tol < 0.2 else 20) * free + free**3 / 2e5
            if steps == budget and self.steps_since_newton > newton_cost:
                newton_step(K, part, score, region)
                self.steps, self.steps_since_newton = self.steps + 1, 0
                remember(part)
            size = float(np.abs(part) @ (diagonal + 1e-50))
            if size > 1e12 and np.isinf(self._width[0]):  # the street is at most √(8/Σα) wide
                raise NotSeparableError(
                    "With this kernel the classes cannot be separated, or only by a street too "
                    "narrow for the dual solver: about a millionth of the points' extent."
                )
            worst = region.violation(part, score)
            if worst <= max(tol, 1e-17 * size) or steps == 0:  # or all that is left is rounding
                break
            self.report(f"KKT violation {worst:.2g} among {len(block)} points")
        beta[block] = part
        return beta
