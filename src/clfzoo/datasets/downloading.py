"""One file from its source into the cache: whole and with the right checksum, or not at all."""

import shutil
import tempfile
import zipfile
import zlib
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

import pooch
import requests
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress

from clfzoo.data.limits import check_bytes
from clfzoo.datasets.card import File
from clfzoo.files import try_writing

TIMEOUT_SECONDS = 30


class DownloadError(Exception):
    """Its message is the cause, as a clause."""


def download(file: File, folder: Path) -> Path:
    assert file.url and file.sha256
    pooch.get_logger().setLevel("WARNING")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        try_writing(folder)  # pooch's own test would hang on Windows
        fetched = pooch.retrieve(
            file.url, f"sha256:{file.sha256}", file.name, folder, downloader=partial(_fetch, file)
        )
    except requests.HTTPError as error:
        status = getattr(error.response, "status_code", "with an error")
        raise DownloadError(f"the server answered {status}") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise DownloadError("the connection was cut") from error
    except requests.RequestException as error:
        raise DownloadError("the server cannot be reached") from error
    except (zipfile.BadZipFile, zlib.error, KeyError) as error:
        raise DownloadError(f"the server sent no archive that holds {file.member}") from error
    except ValueError as error:
        raise DownloadError("its checksum differs from the published file's") from error
    except OSError as error:
        raise DownloadError(f"{folder} cannot be written to ({error.strerror})") from error
    return Path(fetched)


def _fetch(file: File, url: str, destination: str, _: object) -> None:
    """Unpack before pooch checks, so that the checksum is the table's and not the archive's."""
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    console.print(f"Downloading {url}")
    bar = Progress(BarColumn(), DownloadColumn(), console=console, transient=True)
    with bar if console.is_terminal else nullcontext():
        counter: Any = _Counter(bar)
        get = pooch.HTTPDownloader(counter, chunk_size=1 << 16, timeout=TIMEOUT_SECONDS)
        if file.member is None:
            get(url, destination, None)
            return
        with tempfile.TemporaryFile() as packed:
            get(url, packed, None)
            with zipfile.ZipFile(packed) as archive, Path(destination).open("wb") as unpacked:
                check_bytes(archive.getinfo(file.member).file_size)
                shutil.copyfileobj(archive.open(file.member), unpacked)


class _Counter:
    """What pooch asks of a progress bar, on Rich's."""

    total = 0

    def __init__(self, bar: Progress) -> None:
        self._bar, self._task = bar, bar.add_task("", total=None)

    def update(self, n_bytes: int) -> None:
        self._bar.update(self._task, total=self.total or None, advance=n_bytes)

    def reset(self) -> None:
        self._bar.reset(self._task)

    def close(self) -> None:
        self._bar.stop_task(self._task)
