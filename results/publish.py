"""publish.py DIR: copies a finished study's results.h5, tables and a few figures into this folder.

It needs the test environment, whose browser saves the figures as the report's own buttons do.
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

HERE = Path(__file__).resolve().parent
FIGURES = ("gaps", "flops")


def save_figures(report: Path, folder: Path) -> None:
    with sync_playwright() as playwright:
        path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=path)
        page = browser.new_page(offline=True, viewport={"width": 1300, "height": 900})
        page.goto(report.resolve().as_uri())
        for name in FIGURES:
            for figure in page.locator(f"figure:not(.table)[data-name$='-{name}']").all():
                figure.scroll_into_view_if_needed()
                figure.locator(".point").first.wait_for(state="attached")
                with page.expect_download() as download:
                    figure.get_by_text("Save as SVG").click()
                download.value.save_as(folder / download.value.suggested_filename)


def main() -> None:
    study = Path(sys.argv[1])
    shutil.copy(study / "results.h5", HERE)
    skipped = shutil.ignore_patterns("*.csv", "*.tex")
    shutil.copytree(study / "tables", HERE / "tables", ignore=skipped, dirs_exist_ok=True)
    save_figures(study / "report.html", HERE / "figures")


main()
