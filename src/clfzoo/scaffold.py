"""`clfzoo plugin new`: the example plugin under another name, with its classifier alone."""

import re
from pathlib import Path

from clfzoo.errors import InputError
from clfzoo.registry import registry, resolve_classifier

# A wheel holds the example inside the package; a checkout holds it with the other plugins.
_PACKAGED = Path(__file__).parent / "example-plugin"
EXAMPLE = _PACKAGED if _PACKAGED.is_dir() else Path(__file__).parents[2] / "plugins/clfzoo-example"

_FILES = (
    "README.md",
    "pyproject.toml",
    "src/clfzoo_example/__init__.py",
    "src/clfzoo_example/classifier.py",
    "tests/test_example.py",
)
# Each file is cut off before a heading or comment with these words.
_REST = re.compile(r"\n+#+ The other four hooks.*", re.DOTALL)


def write_plugin(name: str, parent: Path) -> Path:
    """Write the folder clfzoo-NAME, which must not exist yet, and return it."""
    name = _checked(name.lower().removeprefix("clfzoo-"))
    module = name.replace("-", "_")
    renamed = {
        "_example": f"_{module}",
        "example": name,
        "Example": module.title().replace("_", ""),
    }

    def rename(text: str) -> str:
        return re.sub("|".join(renamed), lambda match: renamed[match[0]], text)

    texts = {file: _REST.sub("\n", (EXAMPLE / file).read_text("utf-8")) for file in _FILES}
    folder = parent / f"clfzoo-{name}"
    try:
        folder.mkdir()
        for file, text in texts.items():
            path = folder / rename(file)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(rename(text), "utf-8")
    except FileExistsError:
        raise InputError(f"{folder} already exists. Move it, or choose another name.") from None
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}.") from None
    return folder


def _checked(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name):
        raise InputError(
            f"{name!r} cannot name a package. Start with a letter, and join words of letters and"
            " digits with '-', as in my-tree."
        )
    plugins = [plugin.name.casefold().removeprefix("clfzoo-") for plugin in registry().plugins]
    if name in plugins or name in registry().names["classifiers"] or _resolves(name):
        raise InputError(f"The name {name!r} is already taken. Choose another.")
    return name


def _resolves(name: str) -> bool:
    try:
        resolve_classifier(name)
    except InputError:
        return False
    return True
