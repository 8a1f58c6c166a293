"""A card's files: from the folder CLFZOO_DATA, else from the cache, else from their source."""

import gzip
import hashlib
import os
import warnings
import zlib
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from clfzoo.datasets.card import FOLDER, Card, File, cards
from clfzoo.errors import InputError, Notice
from clfzoo.registry import load_factory

DATA_FOLDER = "CLFZOO_DATA"


def table_of(name: str, argument: str | None = None) -> Any:
    """Return a named dataset, as a path or a DataFrame."""
    card = cards()[name]
    if bool(card.argument) != bool(argument):
        spelled = f"{name}:{card.argument}" if card.argument else f"{name}, without a colon"
        raise InputError(f"Write this dataset's name as {spelled}.")
    inputs = [argument] if argument else paths_of(card)
    return load_factory(card.builder)(*inputs) if card.builder else inputs[0]


def paths_of(card: Card) -> list[Path]:
    found = [_at_hand(file) for file in card.files]
    if card.stand_in and not any(found):
        stand_in = cards()[card.stand_in]
        if all(paths := [_at_hand(file) for file in stand_in.files]):
            message = f"{card.name} is not at hand, so {stand_in.name} stands in for it."
            warnings.warn(f"{message} {stand_in.summary}", Notice, stacklevel=2)
            found = paths
    missing = [file for file, path in zip(card.files, found, strict=True) if path is None]
    if private := [file for file in missing if file.url is None]:
        instead = f" {card.stand_in} needs no login." if card.stand_in else ""
        raise InputError(f"{card.name} needs a login. {_by_hand(card, private)}{instead}")
    return [path or _downloaded(card, file) for file, path in zip(card.files, found, strict=True)]


def cache_folder() -> Path:
    return user_cache_path("clfzoo") / "datasets"


def _own_folder() -> Path | None:
    if not (given := os.environ.get(DATA_FOLDER)):
        return None
    if not (folder := Path(given).expanduser()).is_dir():
        raise InputError(
            f"{DATA_FOLDER} is {given!r}, which is no folder. Correct it, or unset it."
        )
    return folder


def _at_hand(file: File) -> Path | None:
    """A changed file is refused in the user's folder. In the cache it is fetched again."""
    if file.bundled:
        return FOLDER / file.name
    if (folder := _own_folder()) and (path := _within(folder, file)):
        if not _is_whole(path, file):
            raise InputError(
                f"{path} is not the published file: its checksum differs."
                " Replace it, or give its path in place of the dataset's name."
            )
        return path
    path = _within(cache_folder(), file)
    return path if path and _is_whole(path, file) else None


def _within(folder: Path, file: File) -> Path | None:
    return next(filter(Path.is_file, (folder / file.name, folder / f"{file.name}.gz")), None)


def _is_whole(path: Path, file: File) -> bool:
    if file.sha256 is None:
        return True
    opener: Any = gzip.open if path.suffix == ".gz" else open
    try:
        with opener(path, "rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == file.sha256
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _downloaded(card: Card, file: File) -> Path:
    from clfzoo.datasets.downloading import DownloadError, download  # pooch is slow to import

    try:
        return download(file, cache_folder())
    except DownloadError as error:
        raise InputError(
            f"Cannot download {card.name}: {error}. Try again, or do it by hand."
            f" {_by_hand(card, [file])}"
        ) from error


def _by_hand(card: Card, files: list[File]) -> str:
    wanted = ", ".join(file.member or Path(file.name).name for file in files)
    names = ", ".join(file.name for file in files)
    folder = _own_folder() or f"a folder that you name in {DATA_FOLDER}"
    where = files[0].url or card.source
    return f"Fetch {wanted} from {where} and save as {names} (gzipped or not) in {folder}."
