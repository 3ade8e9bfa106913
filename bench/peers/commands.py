"""The other paths that users call. MoGAT's times are of whole commands, start-up included."""

import os
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path

from measure import MOGAT, ROOT, Row, answer, run, seconds

TASKS = Path(__file__).with_name("peer_tasks.py")
PARACETAMOL = "CC(=O)Nc1ccc(O)cc1"


def table(options: Namespace, molecules: int) -> Path:
    path: Path = options.scratch / f"molecules{molecules}.csv"
    path.write_text(run(options.pyg, ROOT / "bench" / "molecules.py", molecules))
    return path


def inputs(options: Namespace) -> Iterator[Row]:
    peer = (options.pyg, TASKS, options.peers)
    cache = (MOGAT, "data", "cache", "--splits", 1, "--out", options.scratch / "cache")
    for task, count, flags in ("featurise", 10_000, ["--graphs-only"]), ("describe", 2_000, []):
        path = table(options, count)
        ours = seconds(*cache, "--dataset", path, *flags)
        theirs = answer(*peer, task, path)
        yield Row(f"read and {task} {count:,} molecules", "s", ours, "RDKit in Python", theirs)

    flags = ["--models", "attentivefp", "--seconds", "0.1", "--device", "cpu", "--json"]
    ours = answer(MOGAT, "bench", *flags)["rates"][0]["scored_per_second"]
    theirs = answer(*peer, "validate", "esol")
    yield Row("validation, attentivefp, esol", "molecules/s", ours, "pyg-attentivefp", theirs)


def outputs(options: Namespace) -> Iterator[Row]:
    chemprop = options.pyg.with_name("chemprop")
    small, large = table(options, 200), table(options, 20_000)
    ours = seconds(MOGAT, "--help", repeats=3)
    yield Row("`--help`", "s", ours, "chemprop", seconds(chemprop, "--help", repeats=2))

    theirs = options.scratch / "chemprop"
    run(chemprop, "train", "-i", small, "-o", theirs, "--epochs", 3)
    predict = (chemprop, "predict", "--model-paths", theirs / "model_0" / "best.pt")
    peer = seconds(*predict, "-i", large, "-o", options.scratch / "theirs.csv", cores=2)
    for name in ("dmpnn", "mogat"):
        model = options.scratch / f"{name}.mogat"
        run(MOGAT, "train", "--dataset", small, "--model", name, "--epochs", 3, "--out", model)
        out = options.scratch / f"{name}.csv"
        ours = seconds(MOGAT, "predict", model, large, "--out", out, cores=2)
        yield Row(f"`predict`, {name}, 20,000 molecules, 2 cores", "s", ours, "chemprop", peer)
    ours = seconds(MOGAT, "explain", model, PARACETAMOL, repeats=3)
    yield Row("`explain`, mogat, one molecule", "s", ours)


def sweep(options: Namespace) -> Iterator[Row]:
    if os.getuid() == 0:
        os.environ.update(OMPI_ALLOW_RUN_AS_ROOT="1", OMPI_ALLOW_RUN_AS_ROOT_CONFIRM="1")
    study = options.scratch / "study"
    ours = seconds(
        *(ROOT / ".conda" / "bin" / "mpirun", "-n", 2, MOGAT.with_name("mogat-sweep")),
        *("--dataset", "esol", "--split-file", options.peers.parent / "data/splits/esol.csv"),
        *("--models", "attentivefp", "--trials", 8, "--splits", 1, "--epochs", 40),
        *("--set", "patience=0", "--pruner", "none", "--device", "cpu", "--out", study),
        cores=2,
    )
    theirs = seconds(options.pyg, TASKS, options.peers, "sweep", study, cores=2)
    yield Row("a sweep of 8 trials, esol, 2 cores", "s", ours, "PyG and Optuna", theirs)
    yield Row("`report` of that sweep", "s", seconds(MOGAT, "report", study, repeats=3))
