"""Write the manual's generated pages or, with --check, fail if one is out of date."""

import sys
from pathlib import Path

from docs.reference_pages import api, catalogue, commands

PAGES = {
    "commands.md": commands.page,
    "classifiers.md": catalogue.classifiers_page,
    "step-reference.md": catalogue.steps_page,
    "api.md": api.page,
}
WARNING = "<!-- Written by `make docs`, from the code and docs/reference_pages. -->"

if __name__ == "__main__":
    for name, page in PAGES.items():
        path, text = Path(__file__).with_name(name), f"{page()}\n\n{WARNING}\n"
        if "--check" not in sys.argv:
            path.write_text(text, "utf-8", newline="\n")
        elif path.read_text("utf-8") != text:
            sys.exit(f"{path} is out of date. Run `make docs`.")
