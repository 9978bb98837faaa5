"""The features of one recording, or of one batch of clips, in a Parquet file.

A row holds audio, onset_ms, offset_ms and `values`: a vector, or its frames one after another.
One list column is far quicker to write and read than thousands of plain ones.
"""

import json
import logging
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from vcmnet.errors import InputError
from vcmnet.features.extractors import Extractor, gives_sequences, make_extractor
from vcmnet.features.smile.extractor import Descriptors
from vcmnet.files import PathLike, atomic
from vcmnet.segments.cutting import WINDOW, cut_signals, usable, windows

log = logging.getLogger(__name__)
Item = TypeVar("Item")

_SCHEMA = pa.schema(
    {
        "audio": pa.string(),
        "onset_ms": pa.int64(),
        "offset_ms": pa.int64(),
        "values": pa.list_(pa.field("element", pa.float32(), nullable=False)),
    }
)
_METADATA_KEY = b"vcmnet"
_ROW_GROUP_BYTES = 8 * 2**20
_PROGRESS_SECONDS = 10


def write_shard(
    path: PathLike,
    name: str,
    segments_table: pd.DataFrame,
    encoder_folder: PathLike | None = None,
    functionals_path: PathLike | None = None,
) -> None:
    """Extract input `name` for the usable rows. Descriptors can bring their functionals along."""
    rows = usable(segments_table)[WINDOW].drop_duplicates()
    extractor = make_extractor(name, encoder_folder)
    results: Iterable[tuple[np.ndarray, ...]]
    if functionals_path is None:
        outputs = [(path, extractor)]
        results = zip(extractor.extract(cut_signals(rows)), strict=True)
    elif isinstance(extractor, Descriptors):
        outputs = [(path, extractor), (functionals_path, extractor.functionals)]
        results = extractor.extract_with_functionals(cut_signals(rows))
    else:
        raise ValueError(f"{name} has no functionals")

    with ExitStack() as stack:
        writers = [stack.enter_context(_shard_writer(*output, rows)) for output in outputs]
        for arrays in _with_progress(results, name, len(rows)):
            for writer, array in zip(writers, arrays, strict=True):
                writer.add(array)


def describe(path: PathLike) -> tuple[list[str], bool]:
    """The features' names, and whether each row is a sequence of frames."""
    with _open_shard(path) as shard:
        return _description(shard)


def read_rows(
    table: pd.DataFrame, shard_of_unit: Mapping[str, PathLike]
) -> Iterator[tuple[int, np.ndarray]]:
    """Each row's position in `table` and its [frames, width] values, in the order of storage."""
    for unit, positions in table.groupby("unit", sort=False, observed=True).indices.items():
        wanted = zip(windows(table.iloc[positions]), positions.tolist(), strict=True)
        yield from _read_shard(shard_of_unit[unit], wanted)


def _read_shard(
    path: PathLike, wanted: Iterable[tuple[tuple[str, int, int], int]]
) -> Iterator[tuple[int, np.ndarray]]:
    positions_of: dict[tuple[str, int, int], list[int]] = {}
    for window, position in wanted:
        positions_of.setdefault(window, []).append(position)
    with _open_shard(path) as shard:
        width = len(_description(shard)[0])
        for group in range(shard.num_row_groups):
            keys = shard.read_row_group(group, WINDOW, use_threads=False).to_pydict().values()
            found = [positions_of.pop(window, []) for window in zip(*keys, strict=True)]
            if not any(found):
                continue
            column = shard.read_row_group(group, ["values"], use_threads=False)["values"].chunk(0)
            arrays = np.split(column.values.to_numpy(), column.offsets.to_numpy()[1:-1])
            for positions, array in zip(found, arrays, strict=True):
                yield from ((position, array.reshape(-1, width)) for position in positions)
    if positions_of:
        audio, onset_ms, offset_ms = next(iter(positions_of))
        raise InputError(
            f"{path}: has no features for {audio}, {onset_ms} to {offset_ms} ms. "
            "Delete it and run again."
        )


def _description(shard: pq.ParquetFile) -> tuple[list[str], bool]:
    content = json.loads(shard.metadata.metadata[_METADATA_KEY])
    return content["names"], content["is_sequence"]


@contextmanager
def _open_shard(path: PathLike) -> Iterator[pq.ParquetFile]:
    with pa.OSFile(str(path)) as file:
        try:
            yield pq.ParquetFile(file, page_checksum_verification=True, pre_buffer=False)
        except (OSError, ValueError, KeyError) as error:
            raise InputError(f"{path}: is damaged ({error}). Delete it and run again.") from None


class _ShardWriter:
    def __init__(self, parquet: pq.ParquetWriter, rows: pd.DataFrame) -> None:
        self._parquet = parquet
        self._keys = [pa.array(rows[name].tolist(), _SCHEMA.field(name).type) for name in WINDOW]
        self._written = self._pending_bytes = 0
        self._pending: list[np.ndarray] = []

    def add(self, array: np.ndarray) -> None:
        self._pending.append(array.ravel())
        self._pending_bytes += array.nbytes
        if self._pending_bytes >= _ROW_GROUP_BYTES:
            self.flush()

    def flush(self) -> None:
        if not self._pending:
            return
        offsets = np.cumsum([0, *map(len, self._pending)], dtype=np.int32)
        flat = np.concatenate(self._pending, dtype=np.float32)
        values = pa.ListArray.from_arrays(offsets, flat, _SCHEMA.field("values").type)
        keys = [column.slice(self._written, len(values)) for column in self._keys]
        self._parquet.write_table(pa.table([*keys, values], schema=_SCHEMA))
        self._written += len(values)
        self._pending, self._pending_bytes = [], 0


@contextmanager
def _shard_writer(
    path: PathLike, extractor: Extractor, rows: pd.DataFrame
) -> Iterator[_ShardWriter]:
    description = {"names": list(extractor.names), "is_sequence": gives_sequences(extractor)}
    with parquet_writer(path, _SCHEMA) as parquet:
        parquet.add_key_value_metadata({_METADATA_KEY: json.dumps(description)})
        writer = _ShardWriter(parquet, rows)
        yield writer
        writer.flush()


@contextmanager
def parquet_writer(path: PathLike, schema: pa.Schema) -> Iterator[pq.ParquetWriter]:
    """Features hardly compress, so they are stored plain, with checksums."""
    with (
        atomic(path) as scratch,
        pa.OSFile(str(scratch), "wb") as file,
        pq.ParquetWriter(
            file,
            schema,
            compression="none",
            use_dictionary=False,
            write_statistics=False,
            write_page_checksum=True,
        ) as writer,
    ):
        yield writer


def _with_progress(items: Iterable[Item], name: str, total: int) -> Iterator[Item]:
    reported = time.monotonic()
    for done, item in enumerate(items, 1):
        yield item
        if done == total or time.monotonic() - reported > _PROGRESS_SECONDS:
            log.info("%s: %d of %d vocalisations", name, done, total)
            reported = time.monotonic()
