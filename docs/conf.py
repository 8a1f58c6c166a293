"""Sphinx's settings for the manual. Its pages are plain Markdown, which reads as well unbuilt."""

import re
from typing import Any

project = html_title = "clfzoo"
extensions = ["myst_parser"]
myst_heading_anchors = 4
smartquotes = False  # or --option would get a dash

html_theme = "furo"
html_static_path = ["style.css"]
html_css_files = ["style.css"]
html_copy_source = html_show_copyright = html_show_sphinx = html_use_index = False


def add_menu(_: Any, page: str, source: list[str]) -> None:
    """The site's menu has the sections of index.md, and the page that each item starts with."""
    if page == "index":
        for section in source[0].split("\n## ")[1:]:
            items = re.findall(r"^- \[(.+?)\]\((.+?)\.md\)", section, re.MULTILINE)
            options = [":hidden:", f":caption: {section.splitlines()[0]}"]
            lines = [
                "```{toctree}",
                *options,
                *(f"{title} <{name}>" for title, name in items),
                "```",
            ]
            source[0] += "\n" + "\n".join(lines) + "\n"


def setup(app: Any) -> None:
    app.connect("source-read", add_menu)
