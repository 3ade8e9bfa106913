"""mogat-sweep with the real models."""

import csv
import json
import re

import h5py
import numpy as np
import pytest
from scipy.optimize import minimize
from sweeps import differences, events, job_predictions, stored, trials

MODELS = ("mogat", "attentivefp", "svm", "mean")
COMBINED = ("blend", "mogat-ensemble", "attentivefp-ensemble", "svm-ensemble")
STUDY = ("--models", "mogat,attentivefp,svm", "--trials", 4, "--epochs", 10, "--pruner", "halving")
STUDY += (
    "--set",
    "width=16:32,layers=2:3,batch_size=8,learning_rate=0.003:0.01,c=1:4,gamma=0.0002:0.0004",
)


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


def predictions(mogat, model, table):
    rows = list(csv.DictReader(mogat("predict", model, table).stdout.splitlines()))
    return {key: np.array([float(row[key]) for row in rows]) for key in ("predicted", "upper")}


def test_help_lists_the_options(sweep):
    text = sweep("--help").stdout
    for flag in ("--dataset", "--models", "--trials", "--set", "--out", "--dry-run", "STUDY.toml"):
        assert flag in text


def test_the_table_follows_from_the_stored_predictions(study, small_csv):
    folder, table = study
    measured = np.array([float(row["expt"]) for row in csv.DictReader(small_csv.open())])
    with h5py.File(folder / "results.h5") as results:
        groups = {**results["best/small"], **results["combined/small"]}
        assert set(groups) == {*MODELS, *COMBINED}
        for model, best in groups.items():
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
    study, mogat, sweep, small_csv, splits, tmp_path
):
    header, *rows = csv.reader(small_csv.open())
    for index in range(0, len(rows), 8):
        rows[index][-1] = 1000 - 77 * index
    with (tmp_path / "small.csv").open("w") as file:
        csv.writer(file).writerows([header, *rows])
    sweep("--dataset", tmp_path / "small.csv", "--split-file", splits, *STUDY, "--out", tmp_path)

    changed = {name.rsplit("/", 1)[1] for name in differences(tmp_path, study[0])}
    # A model file holds its test residuals, for its intervals.
    files = {f"{model}.mogat" for model in (*MODELS, *COMBINED)}
    assert changed == {"measured", "digest", "rmse", "r2", "mae"} | files
    compared = {"best/small/mogat/split1/predicted"} | {
        f"combined/small/{name}/split1/{array}"
        for name in COMBINED
        for array in ("predicted", "members/trial", "members/weight")
    }
    assert compared <= set(stored(tmp_path))
    before, after = (predictions(mogat, folder, small_csv) for folder in (study[0], tmp_path))
    assert before["predicted"].tolist() == after["predicted"].tolist()


@pytest.mark.parametrize(
    ("path", "group"),
    [
        ("models/small/mogat.mogat", "best/small/mogat"),
        ("models/small/svm-ensemble.mogat", "combined/small/svm-ensemble"),
        ("", "combined/small/blend"),
    ],
)
def test_a_kept_model_and_the_folder_average_their_splits(study, mogat, small_csv, path, group):
    with h5py.File(study[0] / "results.h5") as results:
        expected = np.mean([results[f"{group}/split{k}/predicted"] for k in (0, 1)], axis=0)
    predicted = predictions(mogat, study[0] / path, small_csv)["predicted"]
    assert predicted[::8] == pytest.approx(expected, abs=1e-3)


def test_an_ensemble_is_the_mean_of_the_best_fits_on_validation(study):
    fits = [end for end in events(study[0], "end") if (end["model"], end["split"]) == ("svm", 1)]
    best = sorted(fits, key=lambda end: end["valid_rmse"])[:3]
    best = [end for end in best if end["valid_rmse"] <= 1.5 * best[0]["valid_rmse"]]
    assert 1 < len(best) < len(fits)
    with h5py.File(study[0] / "results.h5") as results:
        ensemble = results["combined/small/svm-ensemble/split1"]
        assert list(ensemble["members/trial"]) == [end["trial"] for end in best]
        expected = np.mean([job_predictions(study[0], end)[1] for end in best], axis=0)
        assert ensemble["predicted"][()] == pytest.approx(expected)


def test_the_blends_weights_are_scipys_solution_of_the_documented_problem(study):
    ends = {(end["model"], end["split"], end["trial"]): end for end in events(study[0], "end")}
    with h5py.File(study[0] / "results.h5") as results:
        data, blend = results["datasets/small"], results["combined/small/blend/split0/members"]
        measured = data["measured"][()][data["splits/split0/valid"]]
        fits = [ends[model, 0, results[f"best/small/{model}/trial"][0]] for model in MODELS[:3]]
        found = dict(zip(blend["model"].asstr(), blend["weight"], strict=True))
    fits = [end for end in fits if end["valid_rmse"] <= 1.5 * min(e["valid_rmse"] for e in fits)]
    errors = np.array([job_predictions(study[0], end)[0] - measured for end in fits])
    kinds = [end["model"] == "svm" for end in fits]
    prior = np.array([1 / kinds.count(kind) / len(set(kinds)) for kind in kinds])
    ridge = 160 * np.mean(errors**2, axis=1).min()
    best = minimize(
        lambda w: np.sum((w @ errors) ** 2) / ridge + np.sum((w - prior) ** 2),
        prior,
        bounds=[(0, 1)] * len(fits),
        constraints={"type": "eq", "fun": lambda w: w.sum() - 1},
        tol=1e-12,
    )
    assert len(found) > 1
    assert [found.get(end["model"], 0) for end in fits] == pytest.approx(best.x, abs=1e-4)


def test_the_blends_intervals_widen_where_its_members_disagree(study, mogat, small_csv):
    ends = {(end["model"], end["split"], end["trial"]): end for end in events(study[0], "end")}
    variance = 0
    with h5py.File(study[0] / "results.h5") as results:
        for k in (0, 1):
            split = results[f"combined/small/blend/split{k}"]
            members = zip(split["members/model"].asstr(), split["members/trial"], strict=True)
            each = [job_predictions(study[0], ends[model, k, trial])[1] for model, trial in members]
            variance += split["members/weight"][()] @ (each - split["predicted"][()]) ** 2
    columns = predictions(mogat, study[0], small_csv)
    widths = (columns["upper"] - columns["predicted"])[::8]
    assert np.corrcoef(variance, widths**2)[0, 1] > 0.999
    assert widths.max() > 1.2 * widths.min()


def test_a_folder_is_explained_by_its_best_graph_network(study, mogat):
    with h5py.File(study[0] / "results.h5") as results:
        chosen = {model: results[f"best/small/{model}/trial"][()] for model in MODELS[:2]}
    loss = dict.fromkeys(chosen, 0)
    for job in trials(study[0]):
        full = job["model"] in chosen and job["max_epochs"] == 10
        if full and job["trial"] == chosen[job["model"]][job["split"]]:
            loss[job["model"]] += job["valid_rmse"]
    assert mogat.json("explain", study[0], "CCO")["molecules"][0]["model"] == min(
        loss, key=loss.get
    )


def test_a_study_from_before_averaging_and_ensembles_can_be_extended(sweep, small_csv, tmp_path):
    flags = ("--dataset", small_csv, "--models", "gcn", "--trials", 3, "--epochs", 2)
    flags += ("--set", "width=16,learning_rate=0.001:0.002", "--out", tmp_path)
    sweep(*flags, "--splits", 1, "--set", "averaging=0")
    lines = events(tmp_path)
    for line in lines:
        line.get("config", {}).pop("averaging", None)
    gcn = lines[0]["study"]["models"][0]
    gcn["hyperparameters"] = [item for item in gcn["hyperparameters"] if item["key"] != "averaging"]
    (tmp_path / "journal.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
    fits = [job for job in trials(tmp_path) if job["model"] == "gcn"]
    for job in sorted(fits, key=lambda job: job["valid_rmse"])[1:]:
        (tmp_path / f"weights/small.gcn.0.{job['trial']}.bin").unlink()

    assert "gcn.averaging was 0, and is now 0.1" in sweep.error(*flags, "--splits", 2)
    done = sweep(*flags, "--splits", 2, "--set", "averaging=0")
    assert "gcn-ensemble of small has no model file" in done.stderr
    assert {job["config"].get("averaging") for job in trials(tmp_path)} == {0, None}
