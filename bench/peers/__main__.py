"""MoGAT's speed beside each peer's, in one run: python bench/peers PEERS --pyg PYTHON --dgl PYTHON

PEERS is the folder that holds peer.py. docs/performance.md gives the method.
"""

import argparse
import tempfile
from pathlib import Path

import commands
import training

GROUPS = {
    "networks": training.networks,
    "corners": training.corners,
    "inputs": commands.inputs,
    "outputs": commands.outputs,
    "sweep": commands.sweep,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", type=Path)
    parser.add_argument("--pyg", type=Path, required=True, help="a Python with PyG and Chemprop")
    parser.add_argument("--dgl", type=Path, required=True, help="a Python with DGL-LifeSci")
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS))
    parser.add_argument("--models", nargs="+", default=list(training.PEER_OF))
    parser.add_argument(
        "--datasets",
        nargs="+",
        default=["esol", "freesolv", "lipophilicity"],
        help="built-in names, or CSV files with the columns smiles and y",
    )
    options = parser.parse_args()

    print("| what | unit | MoGAT | peer | peer's | speed-up |")
    print("| --- | --- | --: | --- | --: | --: |")
    with tempfile.TemporaryDirectory() as scratch:
        options.scratch = Path(scratch)
        for group in options.groups:
            for row in GROUPS[group](options):
                print(row, flush=True)


main()
