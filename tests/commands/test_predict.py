"""Model files, and `mogat predict`."""

import csv
import io
import math

import numpy
import pytest
from tables import HEADER, ROWS, SDF, text

OURS = ["predicted", "lower", "upper", "similarity", "problem"]


def parse(output):
    return list(csv.DictReader(io.StringIO(output)))


@pytest.fixture(scope="module")
def train(mogat, tmp_path_factory):
    def run(dataset, model, *flags):
        out = tmp_path_factory.mktemp("model") / "new" / "model.mogat"
        scores = mogat.json("train", "--dataset", dataset, "--model", model, "--out", out, *flags)
        return out, scores

    return run


@pytest.fixture(scope="module")
def svm(train, small_csv):
    return train(small_csv, "svm")[0]


@pytest.fixture(scope="module")
def mean(train, small_csv):
    return train(small_csv, "mean")[0]


@pytest.fixture(scope="module")
def predict(mogat):
    return lambda model, content, *flags: parse(
        mogat("predict", model, *flags, input=content).stdout
    )


@pytest.mark.parametrize("model", ["svm", "trees"])
def test_unseen_rows_score_as_the_test_rows_did(mogat, train, small_csv, tmp_path, model):
    path, scores = train(small_csv, model)
    target = mogat.json("predict", path, small_csv, "--out", tmp_path / "p.csv")["targets"][0]
    assert (target["seen"]["molecules"], target["unseen"]["molecules"]) == (108, 12)
    assert target["unseen"]["rmse"] == pytest.approx(scores["test_rmse"][0])
    rows = parse((tmp_path / "p.csv").read_text())
    assert list(rows[0]) == ["iupac", "smiles", "expt", *OURS]
    covered = [
        float(r["lower"]) - 1e-5 <= float(r["expt"]) <= float(r["upper"]) + 1e-5 for r in rows
    ]
    assert sum(covered) >= 108
    assert sum(row["similarity"] == "1.000" for row in rows) >= 108


def test_every_row_is_written_in_order_on_any_number_of_threads(mogat, mean):
    smiles = ["C" * (1 + i % 7) + ("O" if i % 50 else "(") for i in range(3000)]
    content = text([["id", "smiles"], *enumerate(smiles)])
    outputs = {mogat("predict", mean, "--threads", n, input=content).stdout for n in (1, 5)}
    assert len(outputs) == 1
    rows = parse(outputs.pop())
    assert [(int(row["id"]), row["smiles"]) for row in rows] == list(enumerate(smiles))
    for i, row in enumerate(rows):
        assert (bool(row["problem"]), bool(row["predicted"])) == (i % 50 == 0, i % 50 != 0)


def test_only_a_bad_structure_is_a_problem(predict, svm):
    rows = predict(svm, "smiles,expt\nCC O,1\n,1\nCCO,\nCCO,>1\nCCO,NaN\n")
    assert [bool(row["problem"]) for row in rows] == [True, True, False, False, False]
    assert [row["expt"] for row in rows] == ["1", "1", "", ">1", "NaN"]
    assert "space inside" in predict(svm, "CC O\n")[0]["problem"]
    assert len(predict(svm, 'smiles\nCCO\n""\nCCN\n')) == 3


@pytest.mark.parametrize("content", ["CO", "CO methyl alcohol\n", "smiles\nOC\n", SDF])
def test_standard_input_may_be_in_any_text_format(predict, svm, content):
    assert predict(svm, content)[0]["predicted"] == predict(svm, "a,smiles\nx,CO")[0]["predicted"]


@pytest.mark.parametrize("model", ["svm", "trees"])
def test_odd_molecules_get_finite_predictions(predict, train, small_csv, model):
    odd = ["C", "[H][H]", "[2H]O[2H]", "[K+].[Br-]", "F[Mo](F)(F)(F)(F)F", "N->[Pt]<-N", "[OH]"]
    odd += ["*C", "C[Se]C", "C[C@H](N)O |&1:1|", "[He]"]
    rows = predict(train(small_csv, model)[0], text([["smiles"], *([s] for s in odd)]))
    assert [math.isfinite(float(row["predicted"])) for row in rows] == [True] * len(odd)


def test_cells_stay_text_in_a_spreadsheet(predict, mean):
    names = {"=1+1": "'=1+1", "@A1": "'@A1", "-2+3": "'-2+3", "-1,5": "-1,5", "<b>": "<b>"}
    rows = predict(mean, text([["name", "smiles"], *([name, "CCO"] for name in names)]))
    assert [row["name"] for row in rows] == list(names.values())


def test_an_input_column_with_one_of_our_names_is_kept_apart(predict, mean):
    (row,) = predict(mean, "smiles,predicted\nCCO,99\n")
    assert row["predicted_input"] == "99" != row["predicted"]


def test_several_targets_with_gaps_are_scored_and_predicted_apart(predict, train, small_csv):
    rows = [
        [row["smiles"], row["expt"] if i % 4 else "", 1000 * float(row["expt"]) if i % 3 else ""]
        for i, row in enumerate(parse(small_csv.read_text()))
    ]
    path = small_csv.with_name("two.csv")
    path.write_text(text([["smiles", "kcal", "cal"], *rows]))
    model, scores = train(path, "svm", "--target", "kcal", "--target", "CAL", "--splits", 3)
    kcal, cal = (numpy.mean(target["test_rmse"]) for target in scores["targets"])
    assert scores["left_out"] == 10 and 300 < cal / kcal < 3000
    (row,) = predict(model, "CCO")
    assert float(row["lower_cal"]) < float(row["predicted_cal"]) < float(row["upper_cal"])
    assert float(row["predicted_cal"]) == pytest.approx(
        1000 * float(row["predicted_kcal"]), rel=0.5
    )


@pytest.mark.parametrize("model", ["svm", "trees"])
def test_too_few_rows_give_no_interval_and_a_reason(mogat, train, tmp_path, model):
    (tmp_path / "few.csv").write_text(text([HEADER, *ROWS]))
    done = mogat("predict", train(tmp_path / "few.csv", model)[0], input="CCO")
    (row,) = parse(done.stdout)
    assert row["predicted"] and row["lower"] == row["upper"] == row["problem"] == ""
    assert "needs 9 held-out molecules, and training had 1" in done.stderr


def test_a_sweeps_folder_stands_for_its_blend_or_else_its_winner(
    sweep, predict, small_csv, tmp_path
):
    flags = ("--models", "trees,svm", "--set", "rounds=30", "--trials", 1, "--splits", 2)
    sweep("--dataset", small_csv, *flags, "--out", tmp_path / "s")
    blend, svm = (tmp_path / f"s/models/small/{name}.mogat" for name in ("blend", "svm"))
    assert predict(tmp_path / "s", "CCO") == predict(blend, "CCO") != predict(svm, "CCO")
    blend.unlink()
    assert predict(tmp_path / "s", "CCO") == predict(svm, "CCO")


def test_a_study_is_usable_without_the_files_that_resuming_needs(
    mogat, sweep, predict, small_csv, tmp_path
):
    study = tmp_path / "s"
    flags = ("--dataset", small_csv, "--models", "svm", "--trials", 1, "--out", study)
    sweep(*flags)
    whole = predict(study, "CCO")
    (study / "predictions.bin").unlink()
    assert "cannot be resumed without its predictions.bin" in sweep.error(*flags)
    assert predict(study, "CCO") == whole
    assert mogat.json("status", study)["state"] == "finished"


DAMAGE = {
    "cut short": lambda data: data[: len(data) // 2],
    "checksum does not match": lambda data: data[:-1] + bytes([data[-1] ^ 1]),
    "upgrade MoGAT": lambda data: data[:8] + b"\x03" + data[9:],
    "is not a MoGAT model file": lambda data: b"smiles\nCCO\n",
}


@pytest.mark.parametrize("cause", DAMAGE)
def test_a_damaged_model_is_refused(mogat, svm, tmp_path, cause):
    (tmp_path / "m").write_bytes(DAMAGE[cause](svm.read_bytes()))
    assert cause in mogat.error("predict", tmp_path / "m", input="CCO")


def test_a_molecule_in_place_of_a_table_gets_the_command_to_use(mogat, mean):
    assert "echo 'CCO' | mogat predict" in mogat.error("predict", mean, "CCO")


def test_out_never_replaces_an_input(mogat, mean, tmp_path):
    data = tmp_path / "data.csv"
    data.write_text(text([HEADER, *ROWS]))
    assert "--out" in mogat.error("predict", mean, data, "--out", data)
    assert "--out" in mogat.error("predict", mean, data, "--out", mean)
    assert "--out" in mogat.error("train", "--model", "mean", "--dataset", data, "--out", data)
    assert data.read_text() == text([HEADER, *ROWS])


def test_a_fault_late_in_the_input_keeps_the_old_output_and_the_new_rows(mogat, mean, tmp_path):
    (tmp_path / "in.csv").write_bytes(b"smiles\n" + b"CCO\n" * 1500 + b"\xff\n")
    (tmp_path / "out.csv").write_text("old")
    message = mogat.error("predict", mean, tmp_path / "in.csv", "--out", tmp_path / "out.csv")
    assert "in.csv:1502" in message and "out.csv.part" in message
    assert (tmp_path / "out.csv").read_text() == "old"
    assert len(parse((tmp_path / "out.csv.part").read_text())) == 1500


@pytest.mark.parametrize(("model", "expected"), [("svm", -0.5301456), ("trees", -1.499833)])
def test_files_of_format_version_1_keep_their_predictions(predict, root, model, expected):
    path = root / "tests" / "commands" / "fixtures" / f"{model}-v1.mogat"
    (row,) = predict(path, "CC(=O)Nc1ccc(O)cc1")
    assert float(row["predicted"]) == pytest.approx(expected, abs=1e-4)
