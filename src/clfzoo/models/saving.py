"""Saving a trained model, and loading one."""

import os
import warnings
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np

from clfzoo.core.learner import Model
from clfzoo.errors import InputError, Notice
from clfzoo.files import begins_like, checked_destination, write_file
from clfzoo.models import archive
from clfzoo.models.predictor import Predictor
from clfzoo.registry import split_list
from clfzoo.registry.importing import search_folder

# How far another version's scores may lie from the saved ones. XGBoost's are single precision.
_TOLERANCE = 1e-5

_is_drawn_tree = begins_like(rb'digraph "[^\n]*" \{\n  n0 \[label="[^\n]*"(, shape=box)?\];\n')


def save_model(model: Predictor, path: str | os.PathLike[str]) -> None:
    """Write a model, once it is known to load and to predict as before."""
    destination = model_destination(path)
    # Findings quote cells of the data, so they stay out of the file.
    content = {"model": replace(model, findings=()), "answers": _answers(model)}
    try:
        data = archive.pack(content, model.definition)
        loaded, strangers = archive.unpack_own(data)
        _check_answers(loaded)
    except Exception as error:
        raise InputError(
            f"{model.classifier} cannot be saved ({archive.cause(error)}). Its fitted state must "
            "be arrays, numbers and objects of importable classes."
        ) from error
    write_file(destination, data)
    if strangers:
        names = ",".join(strangers)
        message = f"The model holds unregistered types. To load it, add --trust {names}"
        warnings.warn(message, Notice, stacklevel=2)


def read_model(path: str | os.PathLike[str], trust: Any) -> Any:
    named = [
        f"{item.__module__}.{item.__name__}" if callable(item) else item
        for item in split_list(trust)
    ]
    if named:
        search_folder(Path.cwd())  # where `-c module:Class` found it
    try:
        return _load(Path(path).expanduser().read_bytes(), named)
    except OSError as error:
        raise InputError(f"Cannot read the model {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from error.__cause__


def round_trip(model: Model, name: str = "") -> Model:
    """Return a model as it comes back from a file, with no extra trust, or raise InputError.

    `name` is the registered classifier or step that made it, which a plugin's types need.
    """
    data = archive.pack(model, name)
    return archive.unpack(data, archive.checked_header(data))


def model_destination(path: str | os.PathLike[str]) -> Path:
    return checked_destination(path, "a clfzoo model", _is_model)


def graphviz_destination(path: str | os.PathLike[str], model_path: Path | None = None) -> Path:
    destination = checked_destination(path, "a tree that clfzoo drew", _is_drawn_tree)
    if model_path is not None and destination == model_destination(model_path):
        raise InputError("--graphviz and --out name the same file. Give each its own.")
    return destination


def _is_model(path: Path) -> bool:
    try:
        with ZipFile(path) as file:
            return archive.HEADER in file.namelist()
    except BadZipFile:
        return False


def _load(data: bytes, trust: Iterable[str]) -> Any:
    header = archive.checked_header(data)
    content = archive.unpack(data, header, trust)
    try:
        # With the same libraries, another processor may still break a near tie the other way.
        if archive.changed_versions(header):
            _check_answers(content)
        else:
            _answers(content["model"])
    except Exception as error:
        raise archive.unreadable(header, error) from error
    return content["model"]


def _answers(model: Predictor) -> np.ndarray:
    return model.outputs(model.reference)


def _check_answers(content: dict[str, Any]) -> None:
    """A library may read an older version's state without complaint, and still misread it."""
    if not np.allclose(_answers(content["model"]), content["answers"], _TOLERANCE, _TOLERANCE):
        raise ValueError("its predictions differ from those before saving")
