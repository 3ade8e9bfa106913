"""Reads a sweep's folder as an outsider would, and watches its processes."""

import json
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from subprocess import PIPE, TimeoutExpired

import h5py
import numpy as np
from conftest import ENVIRONMENT

# These say where and how fast a job ran. All else must repeat bit for bit.
CIRCUMSTANCES = {"trials/seconds", "trials/rank"}


def stored(folder):
    """Every array of results.h5, in a form that compares bit for bit, and every model file."""
    found = {}

    def visit(name, item):
        if isinstance(item, h5py.Dataset) and name not in CIRCUMSTANCES:
            values = item[()]
            if isinstance(values, bytes):
                found[name] = values
            else:
                found[name] = values.tolist() if values.dtype == object else values.tobytes()

    with h5py.File(folder / "results.h5") as results:
        assert results.attrs["finished"] == 1
        results.visititems(visit)
    for path in folder.glob("models/*/*"):
        found[str(path.relative_to(folder))] = path.read_bytes()
    return found


def differences(folder, other):
    ours, theirs = stored(folder), stored(other)
    return sorted(name for name in ours | theirs if ours.get(name) != theirs.get(name))


def trials(folder):
    """A dictionary for each job of results.h5."""
    with h5py.File(folder / "results.h5") as results:
        columns = {
            name: (column.asstr() if column.dtype == object else column)[()].tolist()
            for name, column in results["trials"].items()
        }
    columns["config"] = [json.loads(text) for text in columns["config"]]
    return [dict(zip(columns, job, strict=True)) for job in zip(*columns.values(), strict=True)]


def events(folder, kind=None):
    """The journal's whole lines."""
    path = folder / "journal.jsonl"
    lines = path.read_bytes().split(b"\n")[:-1] if path.exists() else []
    return [event for event in map(json.loads, lines) if kind in (None, event["event"])]


def job_predictions(folder, end):
    """The validation and test predictions of the job of an `end` line."""
    data = (folder / "predictions.bin").read_bytes()[end["offset"] :][: end["size"]]
    count = int(np.frombuffer(data, "<u8")[1])
    values = np.frombuffer(data, "<f8")
    return values[2 : 2 + count], values[4 + count :]


def key(event):
    return tuple(event[name] for name in ("dataset", "model", "split", "trial", "max_epochs"))


def assert_no_job_repeated(folder):
    ended = set()
    for event in events(folder):
        if event["event"] in ("start", "end"):
            assert key(event) not in ended
        if event["event"] == "end":
            ended.add(key(event))


def wait_for(condition, seconds=120, every=0.02):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(every)


def ranks_of(launcher):
    """The process id of each living rank of an mpirun."""
    found = {}
    for children in Path(f"/proc/{launcher.pid}/task").glob("*/children"):
        with suppress(OSError):
            for pid in children.read_text().split():
                for entry in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0"):
                    if entry.startswith(b"OMPI_COMM_WORLD_RANK="):
                        found[int(entry.split(b"=")[1])] = int(pid)
    return found


@contextmanager
def running(program, *arguments, epoch_ms=2, **environment):
    """A toy sweep that is slow enough to be disturbed, and is gone afterwards."""
    environment = ENVIRONMENT | {"TOY_EPOCH_MS": str(epoch_ms)} | environment
    with program.start(*arguments, env=environment, stdout=PIPE, stderr=PIPE) as process:
        try:
            yield process
        finally:
            process.terminate()
            with suppress(TimeoutExpired):
                process.wait(10)
            process.kill()
