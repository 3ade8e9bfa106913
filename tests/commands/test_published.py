"""The README's table and the committed tables, against the committed results.h5."""

import csv
import json
import re
import shutil
import tomllib

import h5py
import numpy as np
import pytest


@pytest.fixture(scope="module")
def results(root):
    with h5py.File(root / "results" / "results.h5") as file:
        yield file


def test_the_readmes_table_follows_from_the_stored_predictions(root, results):
    section = (root / "README.md").read_text().split("## Accuracy")[1].split("\n## ")[0]
    lines = [line for line in section.splitlines() if line.startswith("|")]
    header, _, *rows = ([cell.strip(" *`") for cell in line.split("|")[1:-1]] for line in lines)
    datasets = [name.lower() for name in header[1:]]
    assert datasets == list(results.attrs["datasets"])
    for column, dataset in enumerate(datasets, 1):
        groups = {**results[f"best/{dataset}"], "blend": results[f"combined/{dataset}/blend"]}
        assert {row[0] for row in rows} == set(groups)
        for row in rows:
            splits = [groups[row[0]][f"split{k}"] for k in range(5)]
            rmse = [np.sqrt(np.mean((s["predicted"][()] - s["measured"]) ** 2)) for s in splits]
            assert row[column] == f"{np.mean(rmse):.3f} ± {np.std(rmse, ddof=1):.3f}"


def test_the_run_is_of_the_committed_study_and_splits(root, results):
    asked = tomllib.loads((root / "results" / "study.toml").read_text())
    study = json.loads(results.attrs["study"])
    assert results.attrs["finished"] == 1
    assert list(results.attrs["datasets"]) == asked["dataset"]
    assert all(study[key] == asked[key] for key in ("trials", "epochs", "pruner"))
    for dataset in asked["dataset"]:
        parts = list(csv.DictReader((root / "datasets" / "splits" / f"{dataset}.csv").open()))
        for name in parts[0]:
            if re.fullmatch(r"split\d", name):
                tested = [row for row, part in enumerate(parts) if part[name] == "test"]
                assert list(results[f"combined/{dataset}/blend/{name}/row"]) == tested


def test_the_committed_results_still_open_and_give_the_committed_scores(root, mogat, tmp_path):
    shutil.copy(root / "results" / "results.h5", tmp_path)
    mogat("report", tmp_path)
    tables = sorted((root / "results" / "tables").glob("*-scores.md"))
    assert tables
    for table in tables:
        assert (tmp_path / "tables" / table.name).read_text() == table.read_text()
