"""interval_coverage.py DATASET [mogat-sweep options]: how often the 90% intervals hold.

Ten times, a random fifth of a built-in dataset is set aside, a sweep runs on the rest, and
`mogat predict` on that fifth.
"""

import csv
import io
import random
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
TARGETS = {
    "esol": "measured log solubility in mols per litre",
    "freesolv": "expt",
    "lipophilicity": "exp",
}


def run(program: str, *arguments: str, rows: list[str]) -> str:
    command = [str(ROOT / "build" / "bin" / program), *arguments]
    table = "smiles,value\n" + "".join(rows)
    return subprocess.run(command, input=table, capture_output=True, text=True, check=True).stdout


def covered(rows: list[str], seed: int, options: list[str]) -> list[bool]:
    """Whether each held-out molecule's interval holds, from the narrowest to the widest."""
    rows = random.Random(seed).sample(rows, len(rows))
    held_out, known = rows[: len(rows) // 5], rows[len(rows) // 5 :]
    with tempfile.TemporaryDirectory() as out:
        run("mogat-sweep", "--dataset=-", f"--seed={seed}", f"--out={out}", *options, rows=known)
        predicted = csv.DictReader(io.StringIO(run("mogat", "predict", out, rows=held_out)))
    intervals = [[float(row[key]) for key in ("lower", "value", "upper")] for row in predicted]
    intervals.sort(key=lambda interval: interval[2] - interval[0])
    return [lower <= value <= upper for lower, value, upper in intervals]


def main() -> None:
    name, *options = sys.argv[1:]
    with (ROOT / "datasets" / f"{name}.csv").open() as table:
        rows = [f"{row['smiles']},{row[TARGETS[name]]}\n" for row in csv.DictReader(table)]
    repeats = [covered(rows, seed, options) for seed in range(10)]
    shares = [statistics.mean(repeat) for repeat in repeats]
    widest = statistics.mean(held for repeat in repeats for held in repeat[-len(repeat) // 5 :])
    print(*sys.argv[1:], f"{statistics.mean(shares):.1%} ({min(shares):.1%} to {max(shares):.1%})")
    print(f"in the widest fifth of the intervals: {widest:.1%}")


if __name__ == "__main__":
    main()
