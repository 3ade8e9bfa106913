"""`mogat report`: its numbers against SciPy and statsmodels, its page in Chromium, its LaTeX."""

import csv
import itertools
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import h5py
import numpy as np
import pytest
from conftest import BIN
from playwright.sync_api import sync_playwright
from scipy import stats
from statsmodels.stats.multitest import multipletests

NAME = r"=1+1 </script><b>b</b> {{ x }} \input{x} 5% $a_b^c$ #~ [β]|*"
TARGET = "<i>dG</i> $x_1$ & 5%"
DATASET = "<u>my_set & co"


def viewer(*names):
    """The first of these programs. It must be there wherever scripts/install-viewers works."""
    found = next(filter(None, map(shutil.which, names)), None)
    release = Path("/etc/os-release")
    installs = os.geteuid() == 0 and release.exists() and "ID=debian" in release.read_text().split()
    if not found:
        (pytest.fail if installs else pytest.skip)(f"no {names[0]}: see scripts/install-viewers")
    return found


def table(folder, name):
    with open(folder / "tables" / f"{name}.csv", newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture(scope="module")
def esol(sweep, tmp_path_factory):
    folder = tmp_path_factory.mktemp("esol")
    sweep(
        *("--dataset", "esol", "--models", "mogat,attentivefp,gcn", "--trials", 3, "--splits", 4),
        *("--epochs", 4, "--set", "width=32", "--set", "layers=2", "--out", folder),
    )
    return folder


@pytest.fixture(scope="module")
def markup(sweep, small_csv, tmp_path_factory):
    """Two targets with gaps, a bad row, and markup in every name."""
    folder = tmp_path_factory.mktemp("markup")
    rows = list(csv.reader(small_csv.read_text().splitlines()))[1:]
    path = folder / f"{DATASET}.csv"
    with open(path, "w", newline="") as file:
        out = csv.writer(file)
        out.writerow(["name", "smiles", TARGET, "length"])
        for i, (_, smiles, value) in enumerate(rows):
            out.writerow([NAME, smiles, value, len(smiles) if i % 3 else ""])
        out.writerow(["bad", "<s>C1CC", 1, 1])
    sweep(
        *("--dataset", path, "--target", TARGET, "--target", "length", "--skip-bad-rows"),
        *("--models", "svm", "--trials", 2, "--splits", 3, "--out", folder / "study"),
    )
    return folder / "study"


@pytest.fixture(scope="module")
def browser():
    path = viewer("chromium-headless-shell", "chromium", "google-chrome")
    with sync_playwright() as playwright:
        rules = "--host-resolver-rules=MAP * ~NOTFOUND"
        yield playwright.chromium.launch(executable_path=path, args=[rules])


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a copy of the page, alone and offline, and draws every figure. Any fault fails."""
    faults = []
    page = browser.new_page(offline=True, viewport={"width": 1300, "height": 900})
    page.on("console", lambda m: m.type in ("error", "warning") and faults.append(m.text))
    page.on("pageerror", lambda error: faults.append(error.message))
    copy = tmp_path / "report.html"
    own = (copy.as_uri(), "data:", "blob:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))

    def load(folder):
        shutil.copy(folder / "report.html", copy)
        page.goto(copy.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach((part) => (part.open = true))")
        for plot in page.locator(".plot").all():
            plot.evaluate("(plot) => plot.scrollIntoView()")
            plot.locator(".point, .js-line").first.wait_for(state="attached")
        return page

    yield load
    page.close()
    assert faults == []


def figure(page, name):
    return page.locator(f"figure:not(.table)[data-name$='{name}']").first


def hover(page, name):
    point = figure(page, name).locator(".point").first
    point.scroll_into_view_if_needed()
    point.hover(force=True)
    page.locator("#tip img").wait_for()
    return page.locator("#tip")


def test_scores_and_comparisons_match_scipy_and_statsmodels(esol):
    with h5py.File(esol / "results.h5") as results:
        rmse = {model: group["rmse"][:] for model, group in results["best/esol"].items()}
        splits = results["datasets/esol/splits"].values()
        overlap = sum(len(s["test"]) for s in splits) / sum(len(s["train"]) for s in splits)
        combined = {name: group["rmse"][:] for name, group in results["combined/esol"].items()}
    scores = table(esol, "esol-scores")
    every = rmse | combined
    order = sorted(every, key=lambda name: (name in combined, every[name].mean()))
    assert [row["model"] for row in scores] == order
    for row in scores:
        assert float(row["rmse"]) == pytest.approx(every[row["model"]].mean())
        assert float(row["rmse_sd"]) == pytest.approx(every[row["model"]].std(ddof=1))
    gains = table(esol, "esol-ensembles")
    assert {row["model"] for row in gains} == set(combined)
    for row in gains:
        against = order[0] if row["model"] == "blend" else row["model"].removesuffix("-ensemble")
        assert float(row["gain"]) == pytest.approx((rmse[against] - every[row["model"]]).mean())
    weights = [float(row["weight"]) for row in table(esol, "esol-blend")]
    assert sum(weights) == pytest.approx(1)

    pairs = table(esol, "esol-pairs")
    assert len(pairs) == len(list(itertools.combinations(rmse, 2)))
    for row in pairs:
        gaps = rmse[row["behind"]] - rmse[row["ahead"]]
        error = gaps.std(ddof=1) * np.sqrt(1 / len(gaps) + overlap)
        interval = stats.t.interval(0.95, len(gaps) - 1, gaps.mean(), error)
        assert (float(row["low"]), float(row["high"])) == pytest.approx(interval)
        assert float(row["p"]) == pytest.approx(2 * stats.t.sf(gaps.mean() / error, len(gaps) - 1))
    (declared,) = [row for row in pairs if row["declared"] == "true"]
    assert {declared["ahead"], declared["behind"]} == {"mogat", "attentivefp"}
    assert declared["adjusted_p"] == declared["p"]
    pairs.remove(declared)
    adjusted = multipletests([float(row["p"]) for row in pairs], method="holm")[1]
    assert [float(row["adjusted_p"]) for row in pairs] == pytest.approx(adjusted)


def test_error_distributions_match_scipy(esol):
    rows = table(esol, "esol-errors")
    assert len(rows) == 3
    for row in rows:
        with h5py.File(esol / "results.h5") as results:
            splits = [results[f"best/esol/{row['model']}/split{k}"] for k in range(4)]
            errors = np.concatenate([s["predicted"][:] - s["measured"][:] for s in splits])
        ours = [float(row[key]) for key in ("beta", "mu", "alpha")]
        theirs = stats.gennorm.fit(errors)
        assert ours == pytest.approx(theirs, abs=0.02)
        assert stats.gennorm.nnlf(ours, errors) < stats.gennorm.nnlf(theirs, errors) + 0.01


def test_the_command_repeats_the_sweeps_report(mogat, esol):
    page = (esol / "report.html").read_bytes()
    (esol / "report.html").unlink()
    (verdict,) = mogat.json("report", esol)["verdicts"]
    assert verdict["leader"] == table(esol, "esol-scores")[0]["model"]
    assert (esol / "report.html").read_bytes() == page


def test_the_results_file_alone_gives_the_same_tables(mogat, esol, tmp_path):
    shutil.copy(esol / "results.h5", tmp_path)
    assert "ESOL: " in mogat("report", tmp_path).stdout
    for name in ("esol-pairs", "esol-scores", "esol-ensembles", "esol-blend"):
        assert table(tmp_path, name) == table(esol, name)
    assert "MoGAT is not explained" in (tmp_path / "report.html").read_text()


def test_the_best_network_that_can_be_explained_stands_in_for_the_papers(sweep, tmp_path):
    flags = ("--trials", 1, "--splits", 1, "--epochs", 4, "--set", "width=32", "--out", tmp_path)
    sweep("--dataset", "esol", "--models", "gcn,weave,hybrid", *flags)
    assert table(tmp_path, "esol-scores")[0]["model"] == "hybrid"
    assert table(tmp_path, "esol-klopman")
    assert len(table(tmp_path, "esol-paper-molecules")) == 10


def test_a_folder_without_a_study_is_refused(mogat, tmp_path):
    assert str(tmp_path) in mogat.error("report", tmp_path)
    assert list(tmp_path.iterdir()) == []


def test_the_page_shows_molecules_and_saves_its_figures(open_report, esol):
    page = open_report(esol)
    assert "RMSE" in page.locator(".verdict").inner_text()
    assert page.locator(".drawing").count() == 4
    tip = hover(page, "esol-predictions")
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 100)")
    smiles, measured, _ = tip.locator("div").all_inner_texts()
    with h5py.File(esol / "results.h5") as results:
        data = results["datasets/esol"]
        values = data["measured"][:][data["smiles"].asstr()[:] == smiles]
    assert np.isclose(values, float(measured.split(": ")[1]), rtol=1e-3).any()

    for name, mark in (("esol-predictions", "AttentiveFP"), ("esol-paper-medicines", "<path")):
        with page.expect_download() as download:
            figure(page, name).get_by_text("Save as SVG").click()
        assert download.value.suggested_filename == f"{name}.svg"
        assert ElementTree.parse(download.value.path()).getroot().tag.endswith("svg")
        assert mark in download.value.path().read_text()


def test_markup_stays_text_on_the_page(open_report, markup):
    page = open_report(markup)
    assert hover(page, "target1-predictions").locator("strong").inner_text() == NAME
    assert page.locator("b, i, u, s").count() == 0
    text = page.locator("main").inner_text()
    assert f"{DATASET}: {TARGET}" in text
    assert "<s>C1CC" in text and "left out 1 row" in text
    assert NAME in text
    assert table(markup, f"{DATASET}-target1-worst")[0]["name"] == "'" + NAME


def test_markup_stays_text_in_latex(esol, markup, tmp_path):
    tables = sorted(esol.glob("tables/*.tex")) + sorted(markup.glob("tables/*.tex"))
    body = "".join(path.read_text() + "\\clearpage\n" for path in tables)
    (tmp_path / "all.tex").write_text(
        "\\documentclass{article}\\usepackage[margin=1in]{geometry}\n"
        "\\usepackage{booktabs,longtable,tabularx}\n"
        f"\\begin{{document}}\n{body}\\end{{document}}\n"
    )
    run = {"cwd": tmp_path, "capture_output": True, "text": True, "errors": "replace"}
    done = subprocess.run([viewer("pdflatex"), "-interaction=nonstopmode", "all.tex"], **run)
    assert done.returncode == 0, done.stdout
    text = subprocess.run([viewer("pdftotext"), "all.pdf", "-"], **run).stdout
    for literal in ("<i>dG</i>", "& 5%", "<s>C1CC", "\\input{x}", "]|*", "{{ x }}"):
        assert literal in text


def test_a_report_of_ten_thousand_jobs_stays_under_20_mb(mogat, esol, tmp_path):
    subprocess.run([BIN / "made_up_study", tmp_path, "kfold"], check=True)
    shutil.copytree(esol / "models", tmp_path / "models")
    assert mogat.json("status", tmp_path)["jobs_done"] >= 10_000
    assert len(mogat.json("report", tmp_path)["verdicts"]) == 3
    page = (tmp_path / "report.html").read_bytes()
    assert b"esol-paper-medicines" in page
    assert len(page) < 20e6
