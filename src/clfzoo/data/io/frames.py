"""Tables whose columns already have types: pandas, Polars, Arrow, NumPy and Parquet."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from clfzoo.data import limits
from clfzoo.data.notes import quoted
from clfzoo.data.raw_table import RawTable, distinct_names
from clfzoo.errors import InputError


def read_frame(source: Any) -> RawTable:
    """Read a table that is in memory, and leave it as it was."""
    if isinstance(source, np.ndarray) and source.dtype.names:
        return _from_pandas(pd.DataFrame(source))
    if isinstance(source, np.ndarray) and source.ndim == 2:
        unnamed = pd.DataFrame(source, columns=[""] * source.shape[1])
        return replace(_from_pandas(unnamed), has_header=False)
    if hasattr(source, "to_arrow"):  # Polars
        source = source.to_arrow()
    if isinstance(source, pa.Table | pa.RecordBatch):
        source = _to_pandas(source)
    elif hasattr(source, "to_pandas"):
        source = source.to_pandas()
    if not isinstance(source, pd.DataFrame):
        raise InputError("The data must be a path, a DataFrame or an array of rows by columns.")
    return _from_pandas(source)


def read_parquet(data: bytes) -> RawTable:
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(pa.BufferReader(data))
        metadata = file.metadata
        limits.check_shape(metadata.num_rows, metadata.num_columns)
        limits.check_bytes(
            sum(metadata.row_group(i).total_byte_size for i in range(file.num_row_groups))
        )
        for size in accumulate(_sizes_in_memory(data, file)):
            limits.check_expansion(size, len(data))
        cells = file.read(use_threads=False)
        cells.validate(full=True)
        frame = _to_pandas(cells)
    except InputError:
        raise
    except (pa.ArrowException, OSError, ValueError, LookupError, TypeError) as error:
        raise InputError(
            f"Cannot open the Parquet file ({quoted(error)}). Save it again."
        ) from error
    return replace(_from_pandas(frame), index=None)


def _sizes_in_memory(data: bytes, file: Any) -> Iterator[int]:
    """Parquet stores a recurring number or text once, so its own figures can be far too small."""
    from pyarrow.parquet import ParquetFile

    groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
    leaves = [(leaf, [each.column(at) for each in groups]) for at, leaf in enumerate(file.schema)]
    yield sum(max(leaf.length, 8) * part.num_values for leaf, parts in leaves for part in parts)
    for leaf, parts in leaves:
        at_most = sum(part.num_values * part.total_uncompressed_size for part in parts)
        if leaf.physical_type != "BYTE_ARRAY" or at_most < limits.MAX_BYTES / len(leaves):
            continue
        if any("DELTA_BYTE_ARRAY" in part.encodings for part in parts):
            longest = max(part.total_uncompressed_size for part in parts)
            texts, n_rows = file, limits.MAX_BYTES // 8 // longest + 1
        else:
            texts = ParquetFile(
                pa.BufferReader(data), metadata=file.metadata, read_dictionary=[leaf.path]
            )
            n_rows = 1 << 20
        for group in range(len(groups)):
            for batch in texts.iter_batches(n_rows, [group], [leaf.path], use_threads=False):
                yield sum(map(_unpacked_size, batch.columns))


def _unpacked_size(cells: Any) -> int:
    if isinstance(cells, pa.StructArray):
        return sum(map(_unpacked_size, cells.flatten()))
    if isinstance(cells, pa.DictionaryArray):
        return pc.sum(pc.binary_length(cells.dictionary).take(cells.indices)).as_py() or 0
    return _unpacked_size(cells.values) if pa.types.is_nested(cells.type) else cells.nbytes


def _to_pandas(table: pa.Table | pa.RecordBatch) -> pd.DataFrame:
    # As floats, long IDs with a missing one among them would be rounded into each other.
    return table.to_pandas(use_threads=False, date_as_object=False, integer_object_nulls=True)


def _from_pandas(frame: pd.DataFrame) -> RawTable:
    """The named levels of the index become the first columns, unless a column has their name."""
    limits.check_shape(*frame.shape)
    index = frame.index
    names = [_name(label) for label in frame.columns]
    levels = {
        str(name): index.get_level_values(level).to_series().reset_index(drop=True)
        for level, name in enumerate(index.names)
        if name is not None and str(name) not in ("", *names)
    }
    names = distinct_names([*levels, *names])
    frame = frame.reset_index(drop=True)
    if levels:
        frame = pd.concat([pd.DataFrame(levels), frame], axis=1, ignore_index=True)
    return RawTable(frame.set_axis(names, axis=1), index=index, index_columns=tuple(levels))


def _name(label: Any) -> str:
    return " ".join(map(str, label)).strip() if isinstance(label, tuple) else str(label)
