"""Writing files: checked before the work starts, whole or not at all, and never over a user's."""

import errno
import os
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from clfzoo.errors import InputError

_HEAD = 1 << 16  # bytes, which are enough to tell who wrote a file

IsOurs = Callable[[Path], bool]


def checked_destination(path: str | os.PathLike[str], kind: str, is_ours: IsOurs) -> Path:
    """Return a path that can be written, and that holds nothing but an older file of this kind."""
    with _writing(path):
        target = Path(os.path.realpath(Path(path).expanduser()))
        if not is_replaceable(target, is_ours):
            raise InputError(
                f"{path} exists and is not {kind}, so it is left as it is. Move it, or write"
                " somewhere else."
            )
        if target.exists() and not os.access(target, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        try_writing(target.parent)
    return target


def checked_folder(path: str | os.PathLike[str]) -> Path:
    folder = Path(path).expanduser()
    with _writing(path):
        folder.mkdir(parents=True, exist_ok=True)
        try_writing(folder)
    return folder


def is_replaceable(path: Path, is_ours: IsOurs) -> bool:
    return not path.exists() or (path.is_file() and (not path.stat().st_size or is_ours(path)))


def head_of(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_HEAD)


def begins_like(pattern: bytes) -> IsOurs:
    """A test of a file's first bytes against a regular expression. Git may have added the CRs."""
    return lambda path: bool(re.match(pattern, head_of(path).replace(b"\r\n", b"\n"), re.DOTALL))


def write_file(path: Path, content: bytes) -> None:
    with _writing(path):
        write_atomically(path, content)


def write_atomically(path: Path, content: bytes) -> None:
    """A crash or a full disk leaves the old file whole."""
    with _partial_file(path.parent) as partial:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)


def try_writing(folder: Path) -> None:
    """Not by `tempfile`, which on Windows answers a refusal by trying two billion other names."""
    with _partial_file(folder):
        pass


def no_temporary_room(error: OSError) -> InputError:
    """For a temporary file that could not be made or written."""
    return InputError(
        f"Cannot write to {tempfile.tempdir or 'a temporary folder'}: {error.strerror}."
        " Free some space there, or set TMPDIR."
    )


@contextmanager
def _partial_file(folder: Path) -> Iterator[Path]:
    partial = folder / f".clfzoo-{os.urandom(6).hex()}.partial"
    partial.touch(exist_ok=False)
    try:
        yield partial
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def _writing(path: str | os.PathLike[str]) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "Name another place."
        if error.errno == errno.ENOSPC:
            remedy = "Free some space, or name another place."
        elif isinstance(error, PermissionError) and Path(path).is_file():
            remedy = "Close it if another program has it open, or name another place."
        raise InputError(f"Cannot write {path}: {error.strerror}. {remedy}") from None
