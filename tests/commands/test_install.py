"""`cmake --install`, and the files that name a version."""

import re
import shutil
import subprocess

import pytest
from conftest import BIN, ENVIRONMENT, Program


def test_an_installed_tree_works_after_it_is_moved(root, tmp_path):
    if not (BIN.parent / "cmake_install.cmake").exists():
        pytest.skip("MOGAT_BIN is not in a build folder")
    cmake = shutil.which("cmake", path=f"{root / '.conda' / 'bin'}:{ENVIRONMENT['PATH']}")
    subprocess.run([cmake, "--install", BIN.parent, "--prefix", tmp_path / "first"], check=True)
    tree = (tmp_path / "first").rename(tmp_path / "moved")
    flags = ("--dataset", "freesolv", "--models", "mean", "--splits", 2, "--out", "study")
    Program(tree / "bin" / "mogat-sweep")(*flags, cwd=tmp_path)
    Program(tree / "bin" / "mogat")("report", "study", cwd=tmp_path)
    assert (tmp_path / "study" / "report.html").stat().st_size > 1_000_000
    assert (tree / "share" / "mogat" / "datasets" / "LICENSE.gauche").exists()


def test_every_file_names_the_programs_version(mogat, root):
    version = mogat("--version").stdout.split()[1]
    assert f"version: {version}\n" in (root / "CITATION.cff").read_text()
    assert f"version: {version}\n" in (root / "packaging" / "recipe.yaml").read_text()
    assert f"\n## {version}" in (root / "CHANGELOG.md").read_text()


def test_the_package_is_built_on_the_libraries_that_are_tested(root):
    tested = dict(re.findall(r"- (\S+?)=([\d.]+)", (root / "environment.yml").read_text()))
    recipe = (root / "packaging" / "recipe.yaml").read_text()
    packaged = dict(re.findall(r"- (\S+) ([\d.]+)\.\*", recipe))
    assert packaged == {name: tested.get(name) for name in packaged}
    assert "libtorch" in packaged
