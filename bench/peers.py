"""Training molecules a second, MoGAT's beside each peer's, on one core in one run.

python bench/peers.py PEERS --pyg PYTHON --dgl PYTHON [--cases defaults corners fp32 avx2]

PEERS is the folder that holds peer.py. Pin the whole command to a core, as with `taskset -c 0`.
"""

import argparse
import json
import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

MOGAT = Path(__file__).resolve().parents[1] / "build" / "bin" / "mogat"
PEER_OF = {
    "attentivefp": "pyg-attentivefp",
    "mogat": "pyg-attentivefp",
    "gcn": "dgl-gcn",
    "dmpnn": "chemprop",
    "weave": "dgl-weave",
    "mpnn": "dgl-mpnn",
}
PEERS_WITH_BF16 = {"pyg-attentivefp", "chemprop", "dgl-gcn"}
PEER_FLAG = {"width": "width", "layers": "layers", "readout_steps": "steps", "batch_size": "batch"}
CORNERS = [
    {"width": 30},
    {"width": 137},
    {"width": 300},
    {"layers": 6},
    {"readout_steps": 5},
    {"batch_size": 32},
]
# oneDNN, ATen and MKL each have a ceiling of their own. The kernels follow oneDNN's.
AVX2 = {
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}


@dataclass
class Case:
    model: str
    dataset: str
    shape: dict[str, int] = field(default_factory=dict)
    limit: str = ""  # fp32 or avx2, for both sides

    def run(self, *command: object) -> Any:
        environment = os.environ | {"DGLBACKEND": "pytorch"} | (AVX2 if self.limit == "avx2" else {})
        words = [str(word) for word in command]
        done = subprocess.run(words, env=environment, capture_output=True, text=True, check=True)
        return json.loads(done.stdout.splitlines()[-1])

    def ours(self) -> float:
        settings = [f"--set={key}={value}" for key, value in self.shape.items()]
        settings.append(f"--set=precision={'fp32' if self.limit else 'auto'}")
        flags = ("--dataset", self.dataset, "--models", self.model, "--device", "cpu", "--json")
        return float(self.run(MOGAT, "bench", *flags, *settings)["rates"][0]["molecules_per_second"])

    def theirs(self, options: argparse.Namespace) -> float:
        """The faster of the peer's precisions."""
        peer = PEER_OF[self.model]
        python = options.dgl if peer.startswith("dgl") else options.pyg
        flags = [f"--{PEER_FLAG[key]}={value}" for key, value in self.shape.items()]
        command = (python, options.peers / "peer.py", "speed", peer, self.dataset, *flags)
        precisions = [[], ["--bf16"]] if peer in PEERS_WITH_BF16 and not self.limit else [[]]
        rates = [self.run(*command, *flag)["train_molecules_per_second"] for flag in precisions]
        return float(max(rates))


def cases(options: argparse.Namespace) -> list[Case]:
    first = options.datasets[0]
    groups = {
        "defaults": [Case(model, data) for data in options.datasets for model in options.models],
        "corners": [Case("attentivefp", first, shape) for shape in CORNERS],
        "fp32": [Case("attentivefp", first, limit="fp32")],
        "avx2": [Case("attentivefp", first, limit="avx2")],
    }
    return [case for name in options.cases for case in groups[name]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peers", type=Path)
    parser.add_argument("--pyg", required=True, help="a Python with PyG and Chemprop")
    parser.add_argument("--dgl", required=True, help="a Python with DGL-LifeSci")
    parser.add_argument("--cases", nargs="+", default=["defaults", "corners", "fp32", "avx2"])
    parser.add_argument("--datasets", nargs="+", default=["esol", "lipophilicity"])
    parser.add_argument("--models", nargs="+", default=list(PEER_OF))
    options = parser.parse_args()

    print("| network | dataset | case | MoGAT suite | peer | peer's rate | ratio |")
    print("| --- | --- | --- | --: | --- | --: | --: |")
    known: dict[str, float] = {}
    for case in cases(options):
        peer = PEER_OF[case.model]
        note = " ".join(f"{key}={value}" for key, value in case.shape.items()) or case.limit
        key = f"{peer} {case.dataset} {note}"
        if key not in known:
            known[key] = case.theirs(options)
        ours, theirs = case.ours(), known[key]
        cells = (case.model, Path(case.dataset).stem, note, f"{ours:,.0f}", peer, f"{theirs:,.0f}")
        print(f"| {' | '.join(cells)} | {ours / theirs:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
