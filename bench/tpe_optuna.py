"""The sweep's TPE beside Optuna's on standard test functions, at equal trials.

scripts/build tpe_ask_tell && python bench/tpe_optuna.py     # needs optuna
"""

import argparse
import math
import statistics
import subprocess
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import optuna

PROGRAM = Path(__file__).resolve().parents[1] / "build" / "bin" / "tpe_ask_tell"
GENERATION = 8

# Each takes a point of the unit cube, and is 0 at its minimum.
Function = Callable[[list[float]], float]


def branin(u: list[float]) -> float:
    x, y = 15 * u[0] - 5, 15 * u[1]
    valley = y - 5.1 / (4 * math.pi**2) * x**2 + 5 / math.pi * x - 6
    return valley**2 + 10 * (1 - 1 / (8 * math.pi)) * math.cos(x) + 10 - 0.397887


def hartmann(u: list[float]) -> float:
    wells = [
        (1.0, [10, 3, 17, 3.5, 1.7, 8], [1312, 1696, 5569, 124, 8283, 5886]),
        (1.2, [0.05, 10, 17, 0.1, 8, 14], [2329, 4135, 8307, 3736, 1004, 9991]),
        (3.0, [3, 3.5, 1.7, 10, 17, 8], [2348, 1451, 3522, 2883, 3047, 6650]),
        (3.2, [17, 8, 0.05, 10, 0.1, 14], [4047, 8828, 8732, 5743, 1091, 381]),
    ]
    total = 3.32237
    for depth, scales, centre in wells:
        terms = zip(scales, u, centre, strict=True)
        total -= depth * math.exp(-sum(a * (x - p / 1e4) ** 2 for a, x, p in terms))
    return total


def rosenbrock(u: list[float]) -> float:
    x = [15 * v - 5 for v in u]
    return sum(100 * (b - a**2) ** 2 + (1 - a) ** 2 for a, b in zip(x, x[1:], strict=False))


def ackley(u: list[float]) -> float:
    x = [65.536 * v - 32.768 for v in u]
    bowl = math.exp(-0.2 * math.sqrt(statistics.fmean(v**2 for v in x)))
    ripple = math.exp(statistics.fmean(math.cos(2 * math.pi * v) for v in x))
    return 20 + math.e - 20 * bowl - ripple


def styblinski_tang(u: list[float]) -> float:
    return sum((x**4 - 16 * x**2 + 5 * x) / 2 + 39.16617 for x in (10 * v - 5 for v in u))


FUNCTIONS: list[tuple[Function, int]] = [
    (branin, 2),
    (hartmann, 6),
    (rosenbrock, 4),
    (ackley, 5),
    (styblinski_tang, 5),
]


def ours(sampler: str, function: Function, dimensions: int, trials: int, seed: int) -> float:
    command = [str(word) for word in (PROGRAM, sampler, dimensions, trials, seed)]
    losses = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as ask:
        assert ask.stdin and ask.stdout
        for line in ask.stdout:
            losses.append(function([float(word) for word in line.split()]))
            print(losses[-1], file=ask.stdin, flush=True)
    assert len(losses) == trials
    return min(losses)


def theirs(
    joint: bool, at_once: int, function: Function, dimensions: int, trials: int, seed: int
) -> float:
    sampler = optuna.samplers.TPESampler(
        seed=seed, multivariate=joint, constant_liar=at_once > 1, n_startup_trials=GENERATION
    )
    study = optuna.create_study(sampler=sampler)
    space = {f"x{d}": optuna.distributions.FloatDistribution(0, 1) for d in range(dimensions)}
    for done in range(0, trials, at_once):
        for trial in [study.ask(space) for _ in range(min(at_once, trials - done))]:
            study.tell(trial, function([trial.params[key] for key in space]))
    return float(study.best_value)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=96)
    parser.add_argument("--seeds", type=int, default=20)
    arguments = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    warnings.simplefilter("ignore", optuna.exceptions.ExperimentalWarning)
    searches: dict[str, Callable[[Function, int, int, int], float]] = {
        "random": partial(ours, "random"),
        "MoGAT's TPE": partial(ours, "tpe"),
        "Optuna": partial(theirs, False, 1),
        "Optuna, multivariate": partial(theirs, True, 1),
        f"Optuna, multivariate, {GENERATION} at once": partial(theirs, True, GENERATION),
    }
    print(f"Median distance from the least value; Optuna {optuna.__version__}")
    print("| function | " + " | ".join(searches) + " |")
    for function, dimensions in FUNCTIONS:
        cells = [f"{function.__name__}, {dimensions}"]
        for search in searches.values():
            seeds = range(arguments.seeds)
            best = [search(function, dimensions, arguments.trials, seed) for seed in seeds]
            cells.append(f"{statistics.median(best):.3g}")
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
