"""The peers' side of commands.py, in their Python: peer_tasks.py PEERS TASK ARGUMENT

Each task but `sweep` prints one figure, which leaves out the time to start and import.
"""

import csv
import importlib
import json
import multiprocessing
import sys
import time
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import numpy as np
import optuna
import torch
from rdkit import Chem
from rdkit.Chem import Descriptors, rdFingerprintGenerator
from torch_geometric.nn.models import AttentiveFP

sys.path.insert(0, sys.argv[1])
peer = importlib.import_module("peer")
SHAPE = Namespace(width=None, layers=None, steps=None, device="cpu")
BATCH = 200


def column(path: Path, name: str) -> list[str]:
    with path.open() as table:
        return [row[name].strip() for row in csv.DictReader(table)]


def molecules(path: Path) -> list[Any]:
    return [Chem.MolFromSmiles(smiles) for smiles in column(path, "smiles")]


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def featurise(path: str) -> float:
    return timed(lambda: [peer.bond_graph(mol) for mol in molecules(Path(path))])


def describe(path: str) -> float:
    morgan = rdFingerprintGenerator.GetMorganGenerator(radius=2).GetCountFingerprint
    return timed(
        lambda: [(Descriptors.CalcMolDescriptors(m), morgan(m)) for m in molecules(Path(path))]
    )


def validate(dataset: str) -> float:
    """Molecules a second on a tenth of the dataset, collated beforehand, at its best precision."""
    mols = molecules(peer.DATA / peer.DATASETS[dataset][0])
    make, collate, forward = peer.pyg_peer(mols, SHAPE)
    rows = np.random.RandomState(0).permutation(len(mols))[: len(mols) // 10]
    network, batch = make().eval(), collate(rows)
    times = []
    for bf16 in [False, True] * 5:
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            times.append(timed(lambda: forward(network, batch)))
    return len(rows) / min(times)


def sweep(folder: str) -> None:
    """The AttentiveFP trials of MoGAT's study on ESOL again, longest first, in two processes."""
    with h5py.File(Path(folder) / "results.h5") as results:
        trials = results["trials"]
        table = zip(trials["model"][:], trials["config"][:], trials["flops"][:], strict=True)
        jobs = [(flops, json.loads(c)) for model, c, flops in table if model == b"attentivefp"]
        epochs = int(max(trials["epochs"][:]))
    file, target = peer.DATASETS["esol"]
    _, collate, forward = peer.pyg_peer(molecules(peer.DATA / file), SHAPE)
    parts = np.array(column(peer.DATA / "splits" / "esol.csv", "split0"))
    train, valid = np.flatnonzero(parts == "train"), np.flatnonzero(parts == "valid")
    y = torch.tensor([float(value) for value in column(peer.DATA / file, target)])
    y = (y - y[train].mean()) / y[train].std()
    step = Namespace(device="cpu", bf16=torch.cpu._is_avx512_bf16_supported())

    def objective(trial: Any) -> float:
        config = trial.user_attrs
        depth = config["layers"], config["readout_steps"]
        network = AttentiveFP(39, config["width"], 1, 10, *depth, dropout=config["dropout"])
        adam = peer.adam(network, config["learning_rate"], config["weight_decay"])
        held_out, errors = collate(valid), []
        for _ in range(epochs):
            for rows in np.array_split(np.random.permutation(train), -(-len(train) // BATCH)):
                peer.train_step(network.train(), adam, forward, collate(rows), y[rows], step)
            with torch.no_grad():
                errors.append(float((forward(network.eval(), held_out)[:, 0] - y[valid]).norm()))
        return min(errors)

    journal = optuna.storages.journal.JournalFileBackend(str(Path(folder) / "optuna.log"))
    study = optuna.create_study(storage=optuna.storages.JournalStorage(journal))
    for _, config in sorted(jobs, key=lambda job: -job[0]):
        study.enqueue_trial({}, user_attrs=config)

    def work() -> None:
        while study.get_trials(states=[optuna.trial.TrialState.WAITING]):
            study.optimize(objective, n_trials=1)

    other = multiprocessing.get_context("fork").Process(target=work)
    other.start()
    work()
    other.join()
    if len(study.get_trials(states=[optuna.trial.TrialState.COMPLETE])) != len(jobs):
        raise SystemExit("not every trial finished")


torch.set_num_threads(1)
torch.set_flush_denormal(True)
TASKS = {task.__name__: task for task in (featurise, describe, validate, sweep)}
print(json.dumps(TASKS[sys.argv[2]](sys.argv[3])))
