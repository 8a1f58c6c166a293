"""Rerun the tutorial and the notebook, and retake the pictures. It needs Chromium."""

import io
import os
import re
import shlex
import shutil
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbformat
from nbclient import NotebookClient
from PIL import Image
from rich.console import Console

import clfzoo
from clfzoo.cli import invoke
from clfzoo.report.terminal import comparison_view

DOCS = Path(__file__).parent
TUTORIAL, IMAGES = DOCS / "tutorial.md", DOCS / "images"
NOTEBOOK = DOCS / "examples" / "notebook.ipynb"
# A command, or the output of the one before it.
BLOCK = re.compile(r"```(sh|text)\n(.*?)```", re.DOTALL)


def followed_tutorial(folder: Path) -> str:
    """Type its commands in this folder, and return the page with what they printed."""
    shutil.copytree(NOTEBOOK.parent, folder, dirs_exist_ok=True)
    printed = []

    def follow(block: re.Match[str]) -> str:
        if block[1] == "text":
            return f"```text\n{printed[-1]}```"
        printed.append(_output_of(block[2]))
        return block[0]

    with chdir(folder):
        return BLOCK.sub(follow, TUTORIAL.read_text("utf-8"))


def executed_notebook(folder: Path) -> Any:
    notebook = nbformat.read(NOTEBOOK, as_version=4)
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True)
    return client.execute(cwd=folder)


def _output_of(command: str) -> str:
    """Its standard output alone, since the progress depends on the clock."""
    with redirect_stdout(io.StringIO()) as output, patch.dict(os.environ, COLUMNS="80"):
        if invoke(shlex.split(command)[1:]):
            raise RuntimeError(f"This failed: {command}")
    return "".join(line.rstrip() + "\n" for line in output.getvalue().splitlines())


def _write_terminal(results: clfzoo.Results) -> None:
    console = Console(file=io.StringIO(), record=True, width=80)
    console.print(comparison_view(results.comparison))
    svg = console.export_svg(title="clfzoo compare pima", unique_id="t")
    # The picture must not fetch a font.
    svg = re.sub(r"@font-face \{.*?\}|<!--.*?-->", "", svg, flags=re.DOTALL)
    (IMAGES / "compare.svg").write_text(svg.replace("Fira Code", "Menlo, Consolas"), "utf-8")


def _screenshot(report: Path) -> io.BytesIO:
    from playwright.sync_api import sync_playwright  # which the tests do without

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1000, "height": 900}, device_scale_factor=1.5)
        page.goto(report.as_uri())
        return io.BytesIO(page.screenshot())


def _write_picture(source: Path | io.BytesIO, name: str) -> None:
    Image.open(source).convert("RGB").quantize(128).save(IMAGES / name, optimize=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        TUTORIAL.write_text(followed_tutorial(folder), "utf-8", newline="\n")
        _write_picture(_screenshot(folder / "run" / "report.html"), "report.png")
        _write_picture(folder / "plots" / "shap-beeswarm.png", "shap-beeswarm.png")
        nbformat.write(executed_notebook(folder), NOTEBOOK)
    _write_terminal(clfzoo.compare("pima"))
