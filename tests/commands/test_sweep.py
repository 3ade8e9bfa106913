"""mogat-sweep with the real models."""

import csv
import re

import h5py
import numpy as np
import pytest
from sweeps import differences, stored, trials

MODELS = ("mogat", "attentivefp", "svm", "mean")
STUDY = ("--models", "mogat,attentivefp,svm", "--trials", 4, "--epochs", 10, "--pruner", "halving")
STUDY += ("--set", "width=16:32,layers=2:3")


@pytest.fixture(scope="module")
def splits(tmp_path_factory):
    """Two splits of small.csv that test the same rows."""
    path = tmp_path_factory.mktemp("splits") / "splits.csv"
    parts = {0: "test,test", 1: "valid,train", 2: "train,valid"}
    rows = [parts.get(row % 8, "train,train") for row in range(120)]
    path.write_text("\n".join(["a,b", *rows]) + "\n")
    return path


@pytest.fixture(scope="module")
def study(mpirun, small_csv, splits, tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    done = mpirun(2)("--dataset", small_csv, "--split-file", splits, *STUDY, "--out", folder)
    return folder, done.stdout


def test_help_lists_the_options(sweep):
    text = sweep("--help").stdout
    for flag in ("--dataset", "--models", "--trials", "--set", "--out", "--dry-run", "STUDY.toml"):
        assert flag in text


def test_the_table_follows_from_the_stored_predictions(study, small_csv):
    folder, table = study
    measured = np.array([float(row["expt"]) for row in csv.DictReader(small_csv.open())])
    with h5py.File(folder / "results.h5") as results:
        for model in MODELS:
            best = results[f"best/small/{model}"]
            rmse, r2 = [], []
            for split in (best["split0"], best["split1"]):
                truth = measured[split["row"][()]]
                assert np.array_equal(truth, split["measured"])
                rmse.append(np.sqrt(np.mean((truth - split["predicted"]) ** 2)))
                r2.append(1 - rmse[-1] ** 2 / truth.var())
            assert np.allclose(rmse, best["rmse"]) and np.allclose(r2, best["r2"])
            shown = re.search(rf"^  {model} +(\S+) ± (\S+) +(\S+) ± (\S+) ", table, re.M).groups()
            expected = [np.mean(rmse), np.std(rmse, ddof=1), np.mean(r2), np.std(r2, ddof=1)]
            assert [float(text) for text in shown] == pytest.approx(expected, abs=5.1e-4)


def test_each_split_chooses_its_best_full_fit_on_validation(study):
    full = [job for job in trials(study[0]) if job["max_epochs"] == 10]
    with h5py.File(study[0] / "results.h5") as results:
        for model in MODELS:
            for split, chosen in enumerate(results[f"best/small/{model}/trial"]):
                rivals = [job for job in full if (job["model"], job["split"]) == (model, split)]
                assert chosen == min(rivals, key=lambda job: job["valid_rmse"])["trial"]


def test_a_seed_repeats_bit_for_bit_without_mpirun(study, sweep, small_csv, splits, tmp_path):
    sweep("--dataset", small_csv, "--split-file", splits, *STUDY, "--out", tmp_path)
    assert differences(tmp_path, study[0]) == []


def test_test_targets_change_no_prediction_and_no_selection(
    study, sweep, small_csv, splits, tmp_path
):
    header, *rows = csv.reader(small_csv.open())
    for index in range(0, len(rows), 8):
        rows[index][-1] = 1000 - 77 * index
    with (tmp_path / "small.csv").open("w") as file:
        csv.writer(file).writerows([header, *rows])
    sweep("--dataset", tmp_path / "small.csv", "--split-file", splits, *STUDY, "--out", tmp_path)

    changed = {name.rsplit("/", 1)[1] for name in differences(tmp_path, study[0])}
    # A model file holds its test residuals, for its intervals.
    scores = {"measured", "digest", "rmse", "r2", "mae"} | {f"{model}.mogat" for model in MODELS}
    assert changed == scores
    assert "best/small/mogat/split1/predicted" in stored(tmp_path)


def test_a_kept_model_averages_the_chosen_trials(study, mogat, small_csv, tmp_path):
    model = study[0] / "models" / "small" / "mogat.mogat"
    mogat("predict", model, small_csv, "--out", tmp_path / "predicted.csv")
    rows = list(csv.DictReader((tmp_path / "predicted.csv").open()))
    with h5py.File(study[0] / "results.h5") as results:
        best = results["best/small/mogat"]
        expected = (best["split0/predicted"][()] + best["split1/predicted"][()]) / 2
    assert [float(row["predicted"]) for row in rows[::8]] == pytest.approx(expected, abs=1e-3)
