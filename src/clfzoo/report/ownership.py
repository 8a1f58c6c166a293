"""Telling the pages and figures that clfzoo wrote from a user's files of the same names."""

import os
from collections.abc import Mapping
from pathlib import Path

from clfzoo.errors import InputError, notify
from clfzoo.files import (
    begins_like,
    checked_destination,
    checked_folder,
    head_of,
    is_replaceable,
    write_file,
)

PAGE = "report.html"
FIGURES = "figures"
MAKER = "clfzoo"  # in each figure's metadata

_is_comparison_page = begins_like(
    rb'\s*<!DOCTYPE html>\n<html lang="en">\n<head>\n[^\n]*\n<meta http-equiv="Content-Security'
    rb".{,400}<title>Classifiers compared on "
)
# An editor that saves the figure again writes another opening.
_is_as_drawn = begins_like(rb'<\?xml version="1.0" encoding="utf-8" standalone="no"\?>\n<!DOCTYPE')
_SVG_MARK = f"<dc:title>{MAKER}</dc:title>".encode()
_PNG_MARK = f"tEXtSoftware\0{MAKER}".encode()
_FIRST_COLOURS = (b"#1c2430", b"#2c6fb3", b"#999999")  # each figure of release 0.1.0 has one


def check_page(folder: Path) -> None:
    """Refuse a folder in which a comparison's report would replace a user's file."""
    if os.path.isdir(folder):  # noqa: PTH112 - it answers for a folder that cannot be entered too
        checked_destination(folder / PAGE, "the report of a comparison", _is_comparison_page)
        check_figures_folder(folder)


def check_figures_folder(folder: Path) -> None:
    if (folder / FIGURES).is_file():
        raise InputError(
            f"Cannot write the report in {folder}: {FIGURES} is a file, and it needs a folder of"
            " that name. Move the file, or write somewhere else."
        )


def write_figures(folder: Path, files: Mapping[str, bytes]) -> None:
    """Write those whose names are free. The page holds its own copy of each, so it lacks none."""
    taken = [name for name in files if not is_replaceable(folder / name, is_figure)]
    for name, content in files.items():
        if name not in taken:
            checked_folder((folder / name).parent)
            write_file((folder / name).resolve(), content)
    if taken:
        notify(
            f"clfzoo did not write {', '.join(taken)} in {folder}, and has not replaced"
            f" {'it' if len(taken) == 1 else 'them'}. The report's own figures are in {PAGE}."
        )


def is_figure(path: Path) -> bool:
    if path.suffix == ".svg":
        return _is_as_drawn(path) and (_SVG_MARK in head_of(path) or _is_from_first_release(path))
    twin = path.with_suffix(".svg")
    return _PNG_MARK in head_of(path) or (
        b"tEXtSoftware\0Matplotlib" in head_of(path)
        and twin.is_file()
        and _is_from_first_release(twin)
    )


def _is_from_first_release(svg: Path) -> bool:
    """Release 0.1.0 marked nothing. But unlike Matplotlib's default, it left the date out."""
    content = svg.read_bytes()
    is_unmarked = b"<dc:date>" not in content and _SVG_MARK not in content
    return is_unmarked and b"<text" in content and any(c in content for c in _FIRST_COLOURS)
