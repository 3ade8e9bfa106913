"""interval_coverage.py DATASET [mogat train options]: how often the 90% intervals hold.

Ten times, a random fifth of a built-in dataset is set aside, `mogat train` runs on the rest, and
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


def mogat(*arguments: str, rows: list[str]) -> str:
    command = [str(ROOT / "build" / "bin" / "mogat"), *arguments]
    table = "smiles,value\n" + "".join(rows)
    return subprocess.run(command, input=table, capture_output=True, text=True, check=True).stdout


def coverage(rows: list[str], seed: int, options: list[str]) -> float:
    rows = random.Random(seed).sample(rows, len(rows))
    held_out, known = rows[: len(rows) // 5], rows[len(rows) // 5 :]
    with tempfile.TemporaryDirectory() as folder:
        model = f"{folder}/model.mogat"
        mogat("train", "--dataset", "-", "--seed", str(seed), "--out", model, *options, rows=known)
        predicted = csv.DictReader(io.StringIO(mogat("predict", model, rows=held_out)))
    return statistics.mean(
        float(row["lower"]) <= float(row["value"]) <= float(row["upper"]) for row in predicted
    )


def main() -> None:
    name, *options = sys.argv[1:]
    with (ROOT / "datasets" / f"{name}.csv").open() as table:
        rows = [f"{row['smiles']},{row[TARGETS[name]]}\n" for row in csv.DictReader(table)]
    shares = [coverage(rows, seed, options) for seed in range(10)]
    print(*sys.argv[1:], f"{statistics.mean(shares):.1%} ({min(shares):.1%} to {max(shares):.1%})")


if __name__ == "__main__":
    main()
