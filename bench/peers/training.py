"""Training molecules a second, on one core."""

import csv
import random
from argparse import Namespace
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from measure import MOGAT, ROOT, Row, answer

PEER_OF = {
    "attentivefp": "pyg-attentivefp",
    "mogat": "pyg-attentivefp",
    "gcn": "dgl-gcn",
    "dmpnn": "chemprop",
    "weave": "dgl-weave",
    "mpnn": "dgl-mpnn",
}
# Without the instructions, the peers emulate bf16, far below their fp32 rate.
HAS_BF16 = "avx512_bf16" in Path("/proc/cpuinfo").read_text()
PEERS_WITH_BF16 = {"pyg-attentivefp", "chemprop", "dgl-gcn"} if HAS_BF16 else set()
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


def one_batch(dataset: str, scratch: Path) -> Path:
    built_in = ROOT / "datasets" / f"{dataset}.csv"
    with (built_in if built_in.exists() else Path(dataset)).open() as table:
        rows = random.Random(0).sample(list(csv.DictReader(table)), 200)
    path = scratch / "batch.csv"
    path.write_text("smiles,y\n" + "".join(f"{row['smiles']},0\n" for row in rows))
    return path


@dataclass
class Case:
    model: str
    dataset: str
    shape: dict[str, int] = field(default_factory=dict)
    limit: str = ""  # fp32 or avx2, for both sides

    def variables(self) -> dict[str, str]:
        return AVX2 if self.limit == "avx2" else {}

    def ours(self) -> float:
        settings = [f"--set={key}={value}" for key, value in self.shape.items()]
        settings.append(f"--set=precision={'fp32' if self.limit else 'auto'}")
        flags = ("--dataset", self.dataset, "--models", self.model, "--device", "cpu", "--json")
        result = answer(MOGAT, "bench", *flags, *settings, variables=self.variables())
        return float(result["rates"][0]["molecules_per_second"])

    def theirs(self, options: Namespace) -> float:
        """The faster of the peer's precisions."""
        peer = PEER_OF[self.model]
        python = options.dgl if peer.startswith("dgl") else options.pyg
        flags = [f"--{PEER_FLAG[key]}={value}" for key, value in self.shape.items()]
        # At this peer's rate, one batch takes long enough.
        data = one_batch(self.dataset, options.scratch) if peer == "dgl-mpnn" else self.dataset
        command = (python, options.peers / "peer.py", "speed", peer, data, *flags)
        precisions = [[], ["--bf16"]] if peer in PEERS_WITH_BF16 and not self.limit else [[]]
        results = [answer(*command, *flag, variables=self.variables()) for flag in precisions]
        return max(float(result["train_molecules_per_second"]) for result in results)


def compare(cases: list[Case], options: Namespace) -> Iterator[Row]:
    known: dict[tuple[str, ...], float] = {}
    for case in cases:
        notes = [Path(case.dataset).stem, *(f"{k}={v}" for k, v in case.shape.items()), case.limit]
        peer = PEER_OF[case.model]
        if (peer, *notes) not in known:
            known[peer, *notes] = case.theirs(options)
        what = ", ".join(filter(None, [case.model, *notes]))
        yield Row(what, "molecules/s", case.ours(), peer, known[peer, *notes])


def networks(options: Namespace) -> Iterator[Row]:
    cases = [Case(model, data) for data in options.datasets for model in options.models]
    return compare(cases, options)


def corners(options: Namespace) -> Iterator[Row]:
    first = options.datasets[0]
    cases = [Case("attentivefp", first, shape) for shape in CORNERS]
    cases += [Case("attentivefp", first, limit=limit) for limit in ("fp32", "avx2")]
    return compare(cases, options)
