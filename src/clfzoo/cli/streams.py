"""Standard output and error, made to hold any text and to fail in one line."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from clfzoo.errors import InputError

_READER_LEFT = (errno.EPIPE, errno.EINVAL)  # the second is what Windows says


def prepare_streams() -> None:
    """A file or a pipe gets UTF-8, and not the system's code page."""
    sys.stdout = _Stream(sys.stdout, is_needed=True)
    sys.stderr = _Stream(sys.stderr, is_needed=False)


class _Stream(io.TextIOWrapper):
    """Once a reader such as `head` has left, the command goes on quietly, to write its files."""

    def __init__(self, stream: Any, is_needed: bool) -> None:
        self._original = stream or open(os.devnull, "w")  # noqa: SIM115, PTH123 - after `>&-`
        self._is_needed = is_needed
        super().__init__(
            self._original.buffer,
            self._original.encoding if self._original.isatty() else "utf-8",
            "backslashreplace",
            line_buffering=self._original.line_buffering,
            write_through=self._original.write_through,
        )

    def write(self, text: str) -> int:
        with self._guarded():
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with self._guarded():
            super().flush()

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self.fileno())
            if self._is_needed and error.errno not in _READER_LEFT:
                raise InputError(
                    f"Cannot write the output: {error.strerror}. What was written is incomplete."
                ) from None
