"""Running a program, on the cores that it is allowed, and a row of the table."""

import json
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
MOGAT = ROOT / "build" / "bin" / "mogat"
CORES = sorted(os.sched_getaffinity(0))


@dataclass
class Row:
    what: str
    unit: str  # "s", or a rate
    ours: float
    peer: str = ""
    theirs: float = 0

    def __str__(self) -> str:
        form = ".2f" if self.unit == "s" else ",.0f"
        cells = [self.what, self.unit, f"{self.ours:{form}}", self.peer, "", ""]
        if self.peer:
            ratio = self.theirs / self.ours if self.unit == "s" else self.ours / self.theirs
            cells[-2:] = f"{self.theirs:{form}}", f"{ratio:.1f}x"
        return f"| {' | '.join(cells)} |"


def run(*command: object, cores: int = 1, variables: dict[str, str] | None = None) -> str:
    done = subprocess.run(
        ["taskset", "-c", ",".join(map(str, CORES[:cores])), *map(str, command)],
        env={**os.environ, "DGLBACKEND": "pytorch", **(variables or {})},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
    return done.stdout


def answer(*command: object, variables: dict[str, str] | None = None) -> Any:
    """The JSON on the last line that a command prints."""
    return json.loads(run(*command, variables=variables).splitlines()[-1])


def seconds(*command: object, cores: int = 1, repeats: int = 1) -> float:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        run(*command, cores=cores)
        times.append(time.perf_counter() - start)
    return min(times)
