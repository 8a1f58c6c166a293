"""The largest input that clfzoo takes. Past these a file is far likelier a mistake than a job."""

from clfzoo.errors import InputError

MAX_COLUMNS = 100_000
MAX_CLASSES = 1_000
MAX_CELLS = 250_000_000
MAX_BYTES = 1024**3  # after decompression
MAX_EXPANSION = 100  # times its size on disk, for a file that takes over MAX_BYTES in memory


def check_shape(n_rows: int, n_columns: int) -> None:
    if n_columns > MAX_COLUMNS:
        raise InputError(
            f"The table has {n_columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Each row should be one case; select fewer columns."
        )
    if n_rows * n_columns > MAX_CELLS:
        raise InputError(
            f"The table has over {MAX_CELLS:,} cells, which is the limit. Use a sample of its rows."
        )


def check_expansion(
    in_memory: int, on_disk: int, remedy: str = "Use a sample of its rows."
) -> None:
    if in_memory > max(MAX_BYTES, MAX_EXPANSION * on_disk):
        raise InputError(
            f"The file would take over {MAX_BYTES / 1024**3:g} GiB of memory and over"
            f" {MAX_EXPANSION} times its own size, which is the limit. {remedy}"
        )


def check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"The file holds over {MAX_BYTES / 1024**3:g} GiB once decompressed, which is the "
            "limit. Use a sample of its rows."
        )
