"""ungrouped_splits.py DATASET N > FILE.csv: N random 80/10/10 splits, for --split-file.

As in Lee et al., and unlike MoGAT's own splits, duplicate structures may fall in different parts.
"""

import random
import sys
from pathlib import Path


def main() -> None:
    name, count = sys.argv[1], int(sys.argv[2])
    table = Path(__file__).resolve().parents[1] / "datasets" / f"{name}.csv"
    rows = len(table.read_text().splitlines()) - 1
    tenth = round(rows / 10)
    parts = ["valid"] * tenth + ["test"] * tenth + ["train"] * (rows - 2 * tenth)
    splits = [random.Random(seed).sample(parts, rows) for seed in range(count)]
    print(",".join(f"split{k}" for k in range(count)))
    for row in zip(*splits, strict=True):
        print(",".join(row))


main()
