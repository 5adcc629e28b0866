"""Make the manual's pictures from the bundled predictions. The report's needs Playwright and Chromium.

Run, from the top of the repository: python examples/make_pictures.py
"""

import re
import shutil
from pathlib import Path

from matplotlib import pyplot
from playwright.sync_api import sync_playwright

import confmat

DOCS = Path("docs")


def draw_gallery():
    """Run each block of the page, and save its figure as the picture that follows it."""
    page, names = (DOCS / "gallery.md").read_text(encoding="utf-8"), {}
    for code, picture in re.findall(r'```python\n(.*?)```\s+<img src="(.*?)"', page, re.DOTALL):
        exec(code, names)
        pyplot.savefig(DOCS / picture, dpi=150)
        pyplot.close()


def photograph_report():
    scores = confmat.sweep(data="examples/cancer_logistic.csv", positive="malignant")
    report = scores.choose(maximize="recall", subject_to="precision>=0.9").report(title="Breast cancer screening")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        page = browser.new_page(viewport={"width": 1200, "height": 1170})
        page.set_content(report)
        page.screenshot(path=DOCS / "pictures" / "report.png")


if __name__ == "__main__":
    draw_gallery()
    photograph_report()
